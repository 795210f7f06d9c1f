import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { splitAccessToken } from '../../shared/formats/vts/token';
import { InvalidUpload } from '../../shared/model/errors';
import { sized } from '../support/size';
import { BENCHMARK, COBERTURA, CTS_V1, GTEST_JSON, JUNIT, LCOV, suiteXml, TRADEFED, zipOf } from './files';
import { read, readRun } from './read';

const RUNS = { seed: 20260105, numRuns: Number(process.env.MUTATION_RUNS ?? sized(80, 300)) };
const hostBody = (name) => readFileSync(`test/fixtures/vts-host/${name}.b64`);
const hostReports = ['01-basic-run', '03-profiling', '04-coverage', '05-plan-report'].map(
  (name) => splitAccessToken(hostBody(name)).content,
);

const insertions = fc.oneof(
  fc.uint8Array({ maxLength: 3 }).map((bytes) => Buffer.from(bytes)),
  fc
    .constantFrom('"', '<', '&#0;', '[', '}', '\\', '\n', '-', '1e999', 'null', '__proto__')
    .map((text) => Buffer.from(text)),
);
const edits = fc.array(fc.record({ at: fc.nat(), remove: fc.nat(6), insert: insertions }), {
  minLength: 1,
  maxLength: 3,
});

function editBytes(content, changes) {
  return changes.reduce((bytes, { at, remove, insert }) => {
    const start = at % bytes.length;
    return Buffer.concat([bytes.subarray(0, start), insert, bytes.subarray(start + remove)]);
  }, Buffer.from(content));
}

/** Swaps, repeats and drops whole tags, values and lines, which leaves more files well-formed than edits of bytes do. */
function editTokens(text, changes) {
  const tokens = text.split(/(?=<)|(?<=[>\n])/);
  for (const { at, remove } of changes)
    tokens.splice(at % tokens.length, remove % 2, ...(remove > 1 ? [tokens[(at >> 8) % tokens.length]] : []));
  return tokens.join('');
}

async function expectResultOrRefusal(content, kind = 'file') {
  const outcome = await read(content, { kind }).catch((error) => {
    if (!(error instanceof InvalidUpload)) throw error;
    expect(error.message).toMatch(/^[^]{10,600}\.$/);
  });
  for (const run of outcome?.runs ?? []) {
    expect([run.module, ...run.cases.map(({ name }) => name)]).not.toContain('');
    const measured = [...run.points.flatMap(({ values }) => values), ...run.coverage.flatMap(({ hits }) => hits)];
    expect([run.startedAt ?? 0, run.endedAt ?? 0, ...measured].every(Number.isFinite)).toBe(true);
  }
}

describe('a damaged upload gives a sound result or a clear refusal', () => {
  it.each(Object.entries({ TRADEFED, CTS_V1, JUNIT, GTEST_JSON, BENCHMARK, LCOV, COBERTURA }))('%s', (_, text) =>
    fc.assert(
      fc.asyncProperty(edits, async (changes) => {
        await expectResultOrRefusal(editBytes(text, changes));
        await expectResultOrRefusal(editTokens(text, changes));
      }),
      RUNS,
    ),
  );

  it.each([
    ['gzip', 'file', () => gzipSync(JUNIT)],
    ['zip', 'file', () => zipOf({ 'test_result.xml': TRADEFED, 'a.info': LCOV })],
    ['host report', 'host-report', () => Buffer.concat(hostReports)],
    ['suite result', 'suite-result', () => splitAccessToken(hostBody('08-suite-result')).content],
  ])('%s', async (_, kind, make) => {
    const content = await make();
    // Bytes are replaced in place: a shift would break every offset and length at once.
    const inPlace = (changes) => changes.map((change) => ({ ...change, remove: change.insert.length }));
    await fc.assert(
      fc.asyncProperty(edits, (changes) => expectResultOrRefusal(editBytes(content, inPlace(changes)), kind)),
      RUNS,
    );
  });
});

it('reads any name exactly, from XML and from JSON, however the bytes arrive', () =>
  fc.assert(
    fc.asyncProperty(
      fc.string({ unit: 'grapheme', minLength: 1 }),
      fc.integer({ min: 1, max: 9 }),
      async (name, pieceBytes) => {
        const xml = suiteXml(
          `<testcase name="${name.replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`)}"/>`,
        );
        const json = JSON.stringify({ testsuites: [{ testsuite: [{ name }] }] });
        for (const content of [xml, json]) expect((await readRun(content, { pieceBytes })).cases[0].name).toBe(name);
      },
    ),
    RUNS,
  ));
