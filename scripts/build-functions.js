// Runs after the dashboard's build, whose files the query function serves.
import { cp, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { bundle } from './bundling.js';

const FUNCTIONS = ['upload', 'ingest', 'alert', 'query'];

const require = createRequire(import.meta.url);
const FRAMEWORK = join(dirname(require.resolve('@google-cloud/functions-framework')), 'main.js');

/**
 * A folder that runs with nothing installed: the function, and the framework's own command beside it. The two share
 * their libraries.
 */
async function buildFunction(name) {
  const outdir = `dist/functions/${name}`;
  await rm(outdir, { recursive: true, force: true });
  await bundle({
    entryPoints: { index: `functions/${name}/entry.ts`, 'functions-framework': FRAMEWORK },
    outdir,
    outExtension: { '.js': '.mjs' },
    // Names stay, for the stack traces in logs.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 500,
  });
  await writeFile(`${outdir}/package.json`, JSON.stringify({ name: `vts-${name}`, private: true, main: 'index.mjs' }));
}

await Promise.all(FUNCTIONS.map(buildFunction));
await cp('dist/dashboard', 'dist/functions/query/dashboard', { recursive: true });
