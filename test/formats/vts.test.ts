import { readFileSync } from 'node:fs';
import { splitAccessToken } from '../../shared/formats/vts/token';
import { encodeMessage } from '../../testing/inputs/protobuf';
import { read, readRun } from './read';

const sample = (name) => splitAccessToken(readFileSync(`test/fixtures/vts-host/${name}.b64`)).content;
const HOST = { kind: 'host-report' };
const reportOf = (fields) =>
  encodeMessage({ 2: { 2: 'VtsLight', 101: 1551690000123456, 11: { 1: 'on', 11: 1 }, ...fields } });

describe("a host's body", () => {
  const content = encodeMessage({ 2: { 2: Buffer.alloc(10, 0xfb) } });
  const base64 = Buffer.concat([encodeMessage({ 1: 'stale' }), content, encodeMessage({ 1: 'secret' })]).toString(
    'base64',
  );

  it.each([
    base64,
    base64.replace(/.{8}/g, '$&\r\n*é'),
    Buffer.from(base64, 'base64').toString('base64url'),
    `${base64}=ignored`,
  ])('loses every token and nothing else: %j', (body) => {
    expect(splitAccessToken(Buffer.from(body))).toEqual({ token: 'secret', content });
  });

  it('has no token when it is empty', () => {
    expect(splitAccessToken(Buffer.alloc(0))).toEqual({ token: undefined, content: Buffer.alloc(0) });
  });

  it('is refused when cut off, without a word of its token', () => {
    expect(() => splitAccessToken(Buffer.from(base64.slice(0, -4)))).toThrow(
      /^The body is not the base64 of a protobuf message, or it is truncated\.$/,
    );
  });
});

describe("a host's report", () => {
  it('gives every result, its links and its device', async () => {
    const run = await readRun(sample('01-basic-run'), HOST);
    expect(run.cases.map(({ result }) => result)).toEqual([
      'pass',
      'pass',
      'fail',
      'skip',
      'exception',
      'timeout',
      'unknown',
    ]);
    expect(run.links).toHaveLength(2);
    expect(run).toMatchObject({
      startedAt: 1551690000123456,
      devices: [{ branch: 'git_main', abi: 'arm64-v8a', build: '5341207' }],
    });
  });

  it("keeps a case's log, and its duration if it has an end", async () => {
    const timed = { 1: 'timed', 11: 1, 21: 1551690000000000, 22: 1551690000002500, 101: { 1: 'https://logs/case' } };
    const cases = [timed, { 1: 'begun', 11: 1, 21: 1551690000000000 }, { 1: 'ended', 11: 1, 22: 1551690000002500 }];
    const run = await readRun(reportOf({ 11: cases, 1001: { 1: 'https://logs/run' } }), HOST);
    expect(run.cases.map(({ durationMs }) => durationMs)).toEqual([2.5, undefined, undefined]);
    expect(run.links).toEqual(['https://logs/run', 'https://logs/case']);
  });

  it('gives profiling points of all three types', async () => {
    const { points } = await readRun(sample('03-profiling'), HOST);
    expect(points.map(({ type }) => type)).toEqual(['labeled', 'unlabeled', 'timestamp']);
    expect([points[1].values[4], points[2].values]).toEqual([5000000123, [250000]]);
  });

  it('gives line and HAL coverage', async () => {
    const { coverage, hals } = await readRun(sample('04-coverage'), HOST);
    const hits = coverage.flatMap((record) => record.hits);
    expect([hits.filter(Boolean).length, hits.length]).toEqual([6, 9]);
    expect(hals).toMatchObject([{ version: '2.0', apis: ['setLight', 'getSupportedTypes'], covered: ['setLight'] }]);
  });

  it('reads packed numbers too', async () => {
    const { points } = await readRun(reportOf({ 21: { 1: 'p', 2: 3, 22: [Buffer.from([1, 0xac, 2]), -5] } }), HOST);
    expect(points[0].values).toEqual([1, 300, -5]);
  });

  it('keeps names apart that are not UTF-8', async () => {
    const { cases } = await readRun(sample('07-non-utf8-local'), HOST);
    expect(cases.slice(0, 2).map(({ name }) => name)).toEqual(['test_caf\\xe9_latin1', 'test_caf\\xe8_latin1']);
  });

  it.each([
    ['1', ['P2'], 'presubmit'],
    ['P1', ['P2', '3'], 'postsubmit'],
    ['p1', ['PQ2A.190305.002'], 'presubmit'],
    ['1.5', [], 'postsubmit'],
    ['eng.dev', ['2'], 'local'],
    [undefined, ['2'], 'local'],
  ])('with the test build %s on devices %j is %s', async (testBuild, builds, type) => {
    const report = reportOf({ 5: testBuild && { 1: testBuild }, 4: builds.map((build) => ({ 12: build })) });
    expect((await readRun(report, HOST)).type).toBe(type);
  });

  it('is kept without its bad entries, which are named', async () => {
    const bad = {
      21: [
        { 1: 'p', 2: 2, 21: ['a', 'b'], 22: 1 },
        { 1: 'q', 2: 1, 11: 9, 12: 8 },
      ],
      103: { 12: 'project' },
    };
    const { runs, warnings } = await read(Buffer.concat([reportOf(bad), reportOf({ 2: undefined })]), HOST);
    expect(runs).toMatchObject([{ module: 'VtsLight', cases: [{ name: 'on' }], points: [], coverage: [] }]);
    expect(warnings).toHaveLength(4);
  });

  it('is refused if nothing of it can be kept', async () => {
    await expect(read('', HOST)).rejects.toThrow('holds no report');
    await expect(read(reportOf({ 2: undefined }), HOST)).rejects.toThrow('names no module');
    await expect(read(encodeMessage({ 3: { 21: 'vts', 11: ['a', 'b'], 12: 1 } }), HOST)).rejects.toThrow(
      'one start time for each',
    );
  });

  it('names the runs of a plan', async () => {
    const { plans } = await read(sample('05-plan-report'), HOST);
    expect(plans).toMatchObject([{ name: 'vts-hal-profiling', members: [{ startedAt: 1551690000123456 }, {}, {}] }]);
  });
});

describe('a suite result', () => {
  const SUITE = { kind: 'suite-result' };
  const required = { 11: 'git_main', 12: 'heron-user', 13: '7' };

  it('is a plan run with totals', async () => {
    expect((await read(sample('08-suite-result'), SUITE)).plans).toMatchObject([
      {
        name: 'vts',
        devices: [{ product: 'aosp_heron' }],
        totals: { passCount: 10412, failCount: 7, bootFailed: false, categories: ['TOT'] },
      },
    ]);
  });

  it.each([
    [{ 31: 'a/b/c:9/d/1:user/test-keys', 32: 'a/b/c:8.1.0/d/1:user/release-keys' }, ['OTA']],
    [{ 32: 'a/b/c:9/d/1:user/release-keys' }, ['SIGNED']],
    [{ 33: 40 }, ['PRESUBMIT', 'MANUAL']],
  ])('with %j is in the categories %j', async (fields, categories) => {
    expect((await read(encodeMessage({ ...required, ...fields }), SUITE)).plans[0].totals.categories).toEqual(
      categories,
    );
  });

  it('is refused without a required field', async () => {
    await expect(read(encodeMessage({ ...required, 12: undefined }), SUITE)).rejects.toThrow('required field target');
  });
});
