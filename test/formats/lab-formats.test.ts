// What holds for every reader of a format that names no module.
import fc from 'fast-check';
import { InvalidUpload } from '../../shared/model/errors';
import { androidxJson, jacocoXml, plainCases, RESULT_WRITERS } from '../../testing/inputs/lab-formats';
import { read, readRun } from './read';

const textOf = (pieces) => [...pieces].join('');
const word = fc.stringMatching(/^[a-zA-Z][\wé€]{0,8}x$/);
const someCases = fc.array(fc.record({ suite: word, name: word, result: fc.constantFrom('pass', 'fail', 'skip') }), {
  minLength: 1,
  maxLength: 6,
});
const SETTINGS = { seed: 12, numRuns: 40 };
const NAMES = { ktap: (suite, name) => `all/${suite}.${name}`, qpa: (suite, name) => `${suite}.${name}` };
const FILES = [
  ...Object.entries(RESULT_WRITERS).map(([format, write]) => [format, textOf(write(plainCases(10), 10))]),
  ['jacoco', textOf(jacocoXml(120))],
  ['androidx', textOf(androidxJson(60))],
];

describe.each(Object.entries(RESULT_WRITERS))('%s', (format, write) => {
  const nameOf = NAMES[format] ?? ((suite, name) => (suite === name ? name : `${suite}#${name}`));

  it('gives back the cases that were written, in pieces of any size', async () => {
    const property = fc.asyncProperty(someCases, fc.integer({ min: 1, max: 300 }), async (cases, pieceBytes) => {
      const run = await readRun(textOf(write(cases, cases.length)), { pieceBytes });
      expect(run.incomplete).toBeUndefined();
      expect(run.cases).toMatchObject(
        cases.map(({ suite, name, result }) => ({
          name: nameOf(suite, name),
          result,
          ...(result === 'fail' && { message: 'expected 2 but was 3' }),
        })),
      );
    });
    await fc.assert(property, SETTINGS);
  });

  it('is incomplete or refused wherever it is cut before its last line', async () => {
    const text = textOf(write([...plainCases(9)].slice(6), 3));
    for (let end = 1; end <= text.trimEnd().lastIndexOf('\n') + 1; end += 3) {
      const outcome = await readRun(text.slice(0, end), { fileName: 'run' }).catch((error) => error);
      expect([end, outcome instanceof InvalidUpload || Boolean(outcome.incomplete)]).toEqual([end, true]);
    }
  });
});

describe.each(FILES)('a file of %s', (_format, text) => {
  it('is read alike as Windows, adb and editors save it', async () => {
    const expected = await read(text);
    for (const saved of [
      `\ufeff${text}`,
      text.trimEnd(),
      text.replace(/^(INSTRUMENTATION_STATUS:) (.*)/gm, '\x1b[31m$1\xa0$2\x1b[0m'),
      text.replace(/("duration":| {20})(\d+)/g, '$1"$2"'),
      `\n\n${text}\n\n`,
      ...['\r\n', '\r\r\n', '\r', '  \n'].map((end) => text.replaceAll('\n', end)),
      Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
    ]) {
      const report = await read(saved, { pieceBytes: 101 });
      for (const { cases } of [...report.runs, ...expected.runs]) {
        for (const result of cases) result.trace &&= result.trace.replace(/ +$/gm, '');
      }
      expect(report).toEqual(expected);
    }
  });

  it('is read or refused with a reason, however it is damaged', async () => {
    const noise = fc.oneof(fc.string({ maxLength: 4 }), fc.constantFrom('\n', '\n---\n', 'null', '[', '"', '# '));
    const edits = fc.array(fc.tuple(fc.nat(text.length), fc.nat(40), noise), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(edits, async (list) => {
      const damaged = list.reduce((all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut), text);
      await read(damaged).catch((error) => expect(error).toBeInstanceOf(InvalidUpload));
    });
    await fc.assert(property, SETTINGS);
  });
});
