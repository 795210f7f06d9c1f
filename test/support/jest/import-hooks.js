// Lets Node import the project's TypeScript.
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { transformSync } from '@swc/core';

const TESTS = new URL('../..', import.meta.url).href;

const isTypeScript = (url) => new URL(url).pathname.endsWith('.ts');

/**
 * A test file's address ends in a query, which is handed on to whatever it imports from `test/`. So each file has its own
 * copy of the helpers, and gets the hooks, such as `afterAll`, that they register.
 */
export function resolve(specifier, context, next) {
  const { parentURL } = context;
  if (!parentURL || !isTypeScript(parentURL)) return next(specifier, context);
  const { search } = new URL(parentURL);
  if (specifier === '@jest/globals')
    return next(`data:text/javascript,export const { jest } = globalThis; //${search}`);
  const source =
    specifier.startsWith('.') &&
    ['.ts', '/index.ts'].map((ending) => new URL(specifier + ending, parentURL)).find(existsSync);
  if (!source) return next(specifier, context);
  return { url: source.href + (source.href.startsWith(TESTS) ? search : ''), shortCircuit: true };
}

export function load(url, context, next) {
  if (!isTypeScript(url)) return next(url, context);
  const filename = fileURLToPath(url);
  const { code } = transformSync(readFileSync(filename, 'utf8'), {
    filename,
    swcrc: false,
    sourceMaps: 'inline',
    inlineSourcesContent: false,
    jsc: { target: 'es2023', parser: { syntax: 'typescript' }, experimental: { keepImportAttributes: true } },
  });
  return { format: 'module', source: code, shortCircuit: true };
}
