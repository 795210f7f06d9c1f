import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/scratch';
import { tradefedXml } from '../support/tradefed';

export const FIXTURES = 'test/fixtures/data-folders';

export function copyOfFixture(version) {
  const data = scratchFolder();
  cpSync(join(FIXTURES, String(version), 'data'), data, { recursive: true });
  return data;
}

/** `regressed` fails from build 2 on, and `known` from build 3, until a build in which all is `mended`. */
export function buildXml(build, { mended = false } = {}) {
  const from = (first, message) => (build >= first && !mended ? ['fail', message] : 'pass');
  const cases = {
    steady: 'pass',
    skipped: 'IGNORED',
    regressed: from(2, 'expected 1, got 2'),
    known: from(3, 'no signal'),
  };
  const many = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`名前 ${n}`, 'pass']));
  return tradefedXml({ build: String(build), modules: [{ name: 'Story', cases: { ...cases, ...many } }] });
}
