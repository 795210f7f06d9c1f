// Uploads that are easy to misread, through the whole product. Each stands for a kind.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { getUpload, uploadEntity } from '../../shared/features/uploads/store/upload';
import { createServices } from '../../shared/storage/services';
import { modulePath } from '../../testing/client';
import { startLab } from '../support/lab';
import { tradefedXml } from '../support/tradefed';
import {
  benchmarkJson,
  COBERTURA,
  CTS_V1,
  GTEST_JSON,
  LCOV,
  moduleXml,
  resultXml,
  suiteXml,
  TRADEFED,
  zipOf,
} from './files';
import { read, readRun, resultsOf } from './read';

const lab = await startLab();
const SAMPLES = 'test/fixtures/awkward';
const PASS = '<testcase classname="C" name="t"/>';
const FAIL = '<testcase classname="C" name="t"><failure message="went wrong"/></testcase>';
const TRX = '<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"/>';
const STAMP = '2026.03.02_10.00.00';
const LONG_TEXT = JSON.stringify('x'.repeat(200_000));
let uploads = 0;

function contentOf(path) {
  if (statSync(path).isFile()) return readFileSync(path);
  const files = readdirSync(path, { recursive: true }).filter((name) => statSync(join(path, name)).isFile());
  return zipOf(Object.fromEntries(files.sort().map((name) => [name, readFileSync(join(path, name))])));
}

/** `content` is a file, or the files of a zip by path. */
async function ingest(content, parameters = { module: `module${++uploads}` }) {
  const isFile = typeof content === 'string' || Buffer.isBuffer(content);
  const upload = await lab.upload(isFile ? content : await zipOf(content), parameters);
  expect(upload.error).toBeUndefined();
  const lists = upload.runs.map(({ module, id }) => lab.list(`${modulePath(module)}/runs/${id}/cases`));
  const cases = (await Promise.all(lists)).flat();
  const { passed } = await lab.get('/gate', { head: `upload:${upload.id}` });
  return { ...upload, cases, verdicts: cases.map(({ name, verdict }) => `${name} ${verdict}`), gate: passed };
}

async function breakagesAfterEach(builds) {
  const module = `module${++uploads}`;
  const counts = [];
  for (const [at, content] of builds.entries()) {
    await ingest(await content, { module, build: String(at + 1) });
    await lab.runAlerts();
    counts.push((await lab.get(modulePath(module))).failCount);
  }
  return counts;
}

const samples = Object.entries(JSON.parse(readFileSync(join(SAMPLES, 'expected.json'), 'utf8')));
const [histories, lone] = [true, false].map((wanted) => samples.filter(([, each]) => 'breakages' in each === wanted));

it.each(lone)('reads the sample %s', async (name, { trait, namesModules, warns, ...expected }) => {
  const parameters = namesModules ? { branch: name } : undefined;
  const { cases, coverage, gate, warnings } = await ingest(await contentOf(join(SAMPLES, name)), parameters);
  const count = (wanted) => cases.filter(({ verdict }) => verdict === wanted).length;
  expect({ cases: cases.length, failed: count('failed'), flaky: count('flaky'), coverage, gate }).toMatchObject(
    expected,
  );
  if (warns) expect(warnings.join()).toContain(warns);
});

it.each(histories)('follows the builds of the sample %s', async (name, { breakages }) => {
  const builds = breakages.map((_, at) => contentOf(join(SAMPLES, name, String(at + 1))));
  expect(await breakagesAfterEach(builds)).toEqual(breakages);
});

describe('equal names', () => {
  it('are different tests, with a warning that names the way out', async () => {
    const { verdicts, warnings } = await ingest(suiteXml(FAIL + PASS));
    expect(verdicts).toEqual(['C#t failed', 'C#t [2] passed']);
    expect(warnings).toEqual([expect.stringMatching(/"C#t".*repeats=retries/)]);
  });

  it.each([
    ['suites with no name', `<testsuites><testsuite>${FAIL}</testsuite><testsuite>${PASS}</testsuite></testsuites>`],
    ['two roots', suiteXml(FAIL) + suiteXml(PASS)],
    ['a Surefire twin that passed on a rerun', suiteXml(FAIL + FAIL.replaceAll('failure', 'flakyFailure'))],
  ])('keep the failure in %s', async (_, xml) => expect((await ingest(xml)).verdicts[0]).toBe('C#t failed'));

  it.each([
    ['pytest', suiteXml(FAIL + PASS, { name: 'pytest' }), 'C#t flaky'],
    ["Test Lab's merged suites", suiteXml(FAIL + PASS, { name: 'Pixel2-28-en_US-portrait' }), 'C#t flaky'],
    ['TestNG under Surefire', suiteXml(FAIL.replace('failure', 'skipped') + PASS), 'C#t passed'],
  ])('are retries for %s, with no warning', async (_, xml, verdict) => {
    expect(await ingest(xml)).toMatchObject({ verdicts: [verdict], warnings: [] });
  });

  it('stay apart under repeats=retries where the producer never retries so', async () => {
    const upload = await ingest(suiteXml(FAIL + PASS, { name: 'jest tests' }), { module: 'js', repeats: 'retries' });
    expect(upload).toMatchObject({ verdicts: ['C#t failed', 'C#t [2] passed'], warnings: [] });
  });

  it.each(readdirSync('test/fixtures/node-reports'))('are named alike in the report of Node %s', async (name) => {
    expect((await ingest(readFileSync(`test/fixtures/node-reports/${name}`))).verdicts).toEqual([
      'A#direct passed',
      'A/B.c#twin failed',
      'A/B.c#twin [2] passed',
      'A/B.c#works passed',
      'later skipped',
      'twin failed',
      'twin [2] passed',
    ]);
  });
});

describe('a name that only a broken build has', () => {
  const failing = (name) => suiteXml(`<testcase classname="C" name="${name}"><error/></testcase>`);

  it.each(['classMethod', 'executionError', '', 'null'])('ends when its class runs clean: "%s"', async (name) => {
    expect(await breakagesAfterEach([failing(name), suiteXml(PASS)])).toEqual([1, 0]);
  });

  it('stands while only another class runs, or its own fails or is skipped', async () => {
    const others = [PASS.replace('"C"', '"C2"'), FAIL.replace('failure', 'skipped'), FAIL];
    expect(
      await breakagesAfterEach([failing('initializationError'), ...others.slice(0, 2).map((each) => suiteXml(each))]),
    ).toEqual([1, 1, 1]);
    expect(await breakagesAfterEach([failing('initializationError'), suiteXml(others[2])])).toEqual([1, 2]);
  });

  it('is not any test that went missing', async () => {
    expect(await breakagesAfterEach([failing('other'), suiteXml(PASS)])).toEqual([1, 1]);
  });

  it('stands while one of its twins fails', async () => {
    const both = (debug) => ({ 'debug/r.xml': suiteXml(debug), 'release/r.xml': suiteXml(PASS) });
    expect(await breakagesAfterEach([suiteXml(FAIL), both(FAIL), both(PASS)])).toEqual([1, 2, 0]);
  });
});

describe('several files of one run', () => {
  it.each([
    ['Bazel', { 'a/test.xml': PASS, 'a/test_attempts/attempt_1.xml': FAIL }, ['C#t flaky']],
    ['Bazel, failing last', { 'a/test.xml': FAIL, 'a/test_attempts/attempt_1.xml': PASS }, ['C#t failed']],
    ['Flank', { 'm/P-shard_0-rerun_1/r.xml': PASS, 'm/P-shard_0/r.xml': FAIL }, ['C#t flaky']],
    ['twins', { 'P-rerun_1/r.xml': PASS + FAIL, 'P/r.xml': FAIL + FAIL }, ['C#t flaky', 'C#t [2] failed']],
    ['two devices', { 'P-rerun_1/r.xml': PASS, 'Q/r.xml': FAIL }, ['C#t [P/r.xml] passed', 'C#t [Q/r.xml] failed']],
  ])('fold by attempt, without times: %s', async (_, files, verdicts) => {
    const suites = Object.entries(files).map(([path, cases]) => [path, suiteXml(cases)]);
    expect((await ingest(Object.fromEntries(suites))).verdicts).toEqual(verdicts);
  });

  it("count once beside Flank's reports", async () => {
    const merged = suiteXml(FAIL.replace('name="t"', 'name="t" flaky="true"'), { name: 'P-33-en-portrait' });
    const files = { 'P/r.xml': suiteXml(FAIL), 'P-rerun_1/r.xml': suiteXml(PASS) };
    expect(await ingest({ 'JUnitReport.xml': merged, 'FullJUnitReport.xml': merged, ...files })).toMatchObject({
      verdicts: ['C#t flaky'],
      counts: { results: 2, pass: 1, fail: 1 },
    });
  });

  it('keep what only the aggregate has', async () => {
    const aggregate = suiteXml(`${FAIL}<testcase name="only"/>`);
    const { verdicts } = await ingest({ 'TEST-C.xml': suiteXml(PASS), 'TESTS-TestSuites.xml': aggregate });
    expect(verdicts).toEqual(['C#t failed', 'only passed']);
  });

  it('keep benchmarks of one name apart by program, and pool those of one program', async () => {
    const of = (program, name) =>
      benchmarkJson([`{"name": "${name}", "real_time": 1}`]).replace('"date"', `"executable": "/b/${program}", "date"`);
    const { points } = await readRun(
      await zipOf({ a: of('x', 'n'), b: of('y', 'n'), c: of('x', 'o'), d: of('x', 'o') }),
    );
    expect(points.map(({ name }) => name)).toEqual(['n [x]', 'n [y]', 'o', 'o']);
  });

  it.each([
    ['android-cts/', 'testcases/M/sample.xml'],
    ['', 'testcases/M/TEST-damaged.xml'],
    ['', `logs/${STAMP}/inv_1/junit.xml`],
  ])('hold no result in %s%s', async (top, path) => {
    const files = { [`${top}results/${STAMP}/test_result.xml`]: TRADEFED, [top + path]: suiteXml(FAIL).slice(0, -3) };
    expect(await ingest(files, {})).toMatchObject({ runCount: 1, files: { readCount: 1, passedOver: 1 } });
  });

  it('hold results in folders of those names outside xTS', async () => {
    const files = { 'logs/a.xml': suiteXml(FAIL), 'testcases/b.xml': suiteXml('<testcase name="b"/>') };
    expect((await ingest(files)).verdicts).toEqual(['C#t failed', 'b passed']);
  });
});

describe('results that are not read', () => {
  it.each([
    ['run.trx', TRX],
    ['n.xml', '<test-run total="1"><test-suite/></test-run>'],
    ['x.xml', '<assemblies><assembly failed="1"/></assemblies>'],
    ['ltp.json', '{"results": [{"test_fqn": "abort01", "status": "fail"}]}'],
    ['other/testng-results.xml', '<testng-results failed="1"/>'],
    ['other/test_result.pb', '\n\x03CTS'],
    ['more.7z', Buffer.from('377abcaf271c0004', 'hex')],
    ['b.xml', '<testsuite name="b" errors="1"/>'],
    ['late.json', `Running main()\n${GTEST_JSON}`],
    ['late.xml', `${'a log line\n'.repeat(7000)}${suiteXml(FAIL)}`],
    ['fewer.xml', suiteXml('<testcase name="u"/>', { tests: 2 })],
    ['fewer.json', '{"tests": 2, "name": "AllTests", "testsuites": []}'],
    ['other/a/test-result.pb', '\n\x03app'],
    ['cut.json', '{\n  "results": {\n    "tool": {"name": "}}'],
    ['cut.xml', '<?xml version="1.0"?>\n<testsu'],
    ['report.json', ''],
    ['light_test.xml', '\0'.repeat(100)],
    ['late-ltp.json', `{"environment": ${LONG_TEXT}, "results": [{"test_fqn": "abort01"}]}`],
    ['late-ctrf', `{"extra": ${LONG_TEXT}, "results": {"tests": [{"status": "failed", "duration": 1}]}}`],
    ['not-raw.txt', `${'a log line\n'.repeat(7000)}FAILURES!!!\nTests run: 2,  Failures: 1\n`],
    ['docker.log', '{"log": "INSTRUMENTATION_STATUS: class=A"}\n{"log": "INSTRUMENTATION_STATUS_CODE: -2"}\n'],
    ['g.json', '{"failures": 1, "name": "AllTests", "testsuites": []}'],
  ])('shut the gate, and are named: %s', async (path, content) => {
    const { gate, warnings } = await ingest({ 'TEST-C.xml': suiteXml(PASS), [path]: content });
    expect([gate, warnings]).toEqual([false, [expect.stringContaining(path)]]);
  });

  it.each([
    ['Tradefed', resultXml(moduleXml('<Test result="pass" name="on"/>'), { head: '<Summary pass="1" failed="2"/>' })],
    [
      'CTS v1',
      CTS_V1.replace('pass="9"', 'failed="1" timeout="1"').replace(/(fail|timeout|notExecuted)"(?=[/>])/g, 'pass"'),
    ],
  ])('include the failures that only the Summary of %s counts', async (branch, xml) => {
    const { gate, warnings, plans } = await ingest(xml, { branch });
    expect(gate).toBe(false);
    expect(warnings).toContainEqual(expect.stringContaining('counts 2 failures, and its modules list none'));
    expect((await lab.get(`/plan-runs/${plans[0].id}`)).state).toBe('incomplete');
  });

  it.each([
    ['artifact', false],
    ['results.zip.1', false],
    ['sample.aar', true],
  ])('are sought in an archive of any name but that of a program: %s', async (path, gate) => {
    const inner = await zipOf({ 'b.xml': suiteXml(FAIL) });
    expect(await ingest({ 'a.xml': suiteXml(PASS), [path]: inner })).toMatchObject({ gate, warnings: [] });
  });

  it('shut the gate beside a Tradefed result too', async () => {
    const xml = tradefedXml({ modules: [{ name: 'Green', cases: { a: 'pass' } }] });
    expect((await ingest({ 'test_result.xml': xml, 'run.trx': TRX }, {})).gate).toBe(false);
  });

  it.each([
    ['501', { 'run.trx': TRX }, {}, 'incomplete'],
    ['502', { 'run.trx': TRX }, { module: 'Renamed' }, 'passed'],
    ['503', { 'extra.xml': suiteXml(FAIL) }, {}, 'passed'],
  ])("shut the gate of that result's build %s, as a failure beside it does", async (build, files, query, state) => {
    const xml = tradefedXml({ build, modules: [{ name: 'Green', cases: { a: 'pass' } }] });
    const { plans } = await ingest({ 'test_result.xml': xml, ...files }, query);
    expect((await lab.get('/gate', { head: `build:${build}` })).passed).toBe(false);
    expect((await lab.get(`/plan-runs/${plans[0].id}`)).state).toBe(state);
  });

  const ctrfOf = (status) =>
    JSON.stringify({ reportFormat: 'CTRF', results: { tests: [{ suite: 'a.spec.js > C', name: 't', status }] } });

  it.each([
    ['ctrf/report.json', ctrfOf('failed'), FAIL, 1],
    ['a.tap', 'TAP version 13\n1..1\nnot ok 1 t\n', FAIL, 1],
    ['ctrf/report.json', ctrfOf('failed'), PASS, 2],
    ['a.tap', 'TAP version 13\n1..1\nnot ok 1 other\n', FAIL, 2],
    ['a.tap', 'TAP version 13\n1..2\nok 1 t\n', PASS, 2],
  ])('are not added by %s if it only repeats JUnit XML (%#)', async (path, content, original, readCount) => {
    const { files, counts } = await ingest({ [path]: content, 'z/junit.xml': suiteXml(original) });
    expect([files.readCount, counts.results]).toEqual([readCount, readCount]);
  });

  it.each([
    'KTAP version 1\n1..1\nnot ok 1 late\n',
    '1..1\nnot ok 1 late\n',
    'INSTRUMENTATION_STATUS: test=late\nINSTRUMENTATION_STATUS_CODE: -2\nINSTRUMENTATION_CODE: -1\n',
  ])('are found however late in a log they begin: %j', async (results) => {
    // The end of the second piece of text falls inside the first line of the results.
    const log = `${'booting\n'.repeat(16_383)}abc\n${results}`;
    expect((await ingest({ 'a.xml': suiteXml(PASS), 'console.txt': log })).verdicts).toEqual([
      'C#t passed',
      'late failed',
    ]);
  });

  it.each([
    ['dmesg.log.gz', gzipSync('KTAP version 1\n1..1\nnot ok 1 x\n')],
    ['coloured.log', '\x1b[32mTAP version 13\x1b[0m\n\x1b[0m1..1\n\x1b[31mnot ok 1 x\x1b[0m\n'],
    ['stamped.log', '[10:00:01] 1..1\n[10:00:02] not ok 1 x\n'],
    ['ci.log', '#8 1.5 INSTRUMENTATION_STATUS: test=x\n#8 1.6 INSTRUMENTATION_STATUS_CODE: -2\n'],
    ['after-json.log', '{"boot": 1}\nTAP version 13\n1..1\nnot ok 1 x\n'],
    ['wrapped.log', '[    1.000000]     # Subtest: s\n[    1.000002]     not ok 1 - x\n[    1.000003] not ok 7 - s\n'],
    ['eclipse.xml', `<testrun>${suiteXml(FAIL)}</testrun>`],
    ['results.xml', ''],
  ])('shut the gate from %s', async (path, content) => {
    expect((await ingest({ 'a.xml': suiteXml(PASS), [path]: content })).gate).toBe(false);
  });

  it("are not sought in a test's program", async () => {
    const program = '\x7fELF\x02\x01\0\0\nTAP version 13\n\0not ok %d %s\n';
    expect((await ingest({ 'a.xml': suiteXml(PASS), timer_test: program })).gate).toBe(true);
  });

  it.each([
    ['test_result.pb', '\n\x03CTS', 'test_result.xml'],
    [
      'non-tradefed_results/M_test_1/test_summary.yaml',
      readFileSync(`${SAMPLES}/mobly-beside-junit/test_summary.yaml`),
      'test_result.xml',
    ],
    ['testng-results.xml', '<testng-results/>', 'junitreports/TEST-C.xml'],
    ['P/instrumentation.results', 'INSTRUMENTATION_FAILED: a/b\n', 'P/test_result_1.xml'],
    ['P/testlog/test-results.log', 'INSTRUMENTATION_FAILED: a/b\n', 'TEST-P.xml'],
    ['P/test-result.pb', '\n\x03app', 'TEST-P.xml'],
    ['test-result.pb', '\n\x03app', 'P/TEST-P.xml'],
    ['run.trx', TRX, 'run.xml'],
  ])('do not include the twin %s', async (twin, content, original) => {
    expect(await ingest({ [twin]: content, [original]: suiteXml(PASS) })).toMatchObject({
      gate: true,
      warnings: [],
      files: { read: [original], readCount: 1, passedOver: 1 },
    });
  });

  it("do not include a build's own files", async () => {
    const others = {
      'assembly.xml': '<assembly><id>a</id></assembly>',
      'package.json': '{"results": ["{"]}',
      'run.sh': 'grep -q INSTRUMENTATION_FAILED: out || grep " INSTRUMENTATION_RESULT: shortMsg=" out',
    };
    expect(await ingest({ 'a.xml': suiteXml(PASS), ...others })).toMatchObject({ gate: true, warnings: [] });
  });

  it('are refused by the name of their format when they come alone', () =>
    expect(read(TRX)).rejects.toThrow('not read: TRX'));
});

describe('a bad side file', () => {
  it.each([
    ['lcov.info', `${LCOV.replace('a.c', 'b.c')}SF:c.c\nDA:1,1\n`],
    ['coverage.xml', COBERTURA.slice(0, -20)],
    ['logs/device.zip', 'PK\x03\x04cut'],
  ])('gives a warning, and leaves nothing of itself: %s', async (path, content) => {
    expect(await ingest({ 'a.info': LCOV, [path]: content, 'r.xml': suiteXml(PASS) })).toMatchObject({
      gate: true,
      coverage: { files: 1, lines: 2 },
      warnings: [expect.stringContaining(path)],
    });
  });

  it('makes no run beside a Tradefed result', async () => {
    expect((await ingest({ 'test_result.xml': TRADEFED, 'lcov.info': 'SF:a.c\nDA:1,1\n' }, {})).runCount).toBe(1);
  });

  it('is not a cut-off zip that may hold results', async () => {
    const zip = await zipOf({ 'a.xml': suiteXml(PASS), 'device-2.zip': 'PK\x03\x04cut' });
    await expect(read(zip)).rejects.toThrow('device-2.zip: The zip is truncated');
  });
});

describe('XML among other text', () => {
  const DECLARATION = '<?xml version="1.0"?>';
  const [first, second] = [suiteXml('\n<testcase classname="C" name="a" time="1"/>\n'), suiteXml(FAIL)];

  it.each([
    ['roots on one line', first + second],
    ['the line ends of old Macs', `${first}\r${second}\r`],
    ['a root in the middle of a line', `${first}\nstdout: <testsuites>${second}</testsuites>`],
    ['two kinds of root', `${first}\r\n<testsuites>${second}</testsuites>`],
    ['two documents', `${DECLARATION}\n${first} <!-- <a>\n<b> -->\n${DECLARATION}${second}`],
    ['log lines', `<6>[1.0] at C.<init> & 😀\n${DECLARATION}\nwarning\n${first}\na < b &c\n  ${second}\nDone <1 s\n`],
  ])('is read with %s, however the bytes arrive', async (_, text) => {
    for (const pieceBytes of [1, 2, 7, 65536]) {
      expect(resultsOf(await readRun(text, { pieceBytes }))).toEqual(['C#a pass', 'C#t fail']);
    }
  });

  it.each([
    [`${first}\nlog\n${FAIL}`, 'line 5: The XML is malformed: the element "testcase" lies outside'],
    [`${first}\n${second.slice(0, 5)}`, 'truncated'],
    [`${first}\n${DECLARATION}`, 'truncated'],
    [`${first}\n</testsuites>`, 'malformed'],
  ])('is refused where a result may be lost: %j', async (text, cause) => {
    for (const pieceBytes of [1, 65536]) await expect(read(text, { pieceBytes })).rejects.toThrow(cause);
  });

  it('gives each Tradefed document its own build', async () => {
    const of = (build) => tradefedXml({ build, modules: [{ name: 'M', cases: { a: 'pass' } }] });
    expect((await read(of('1') + of('2'))).runs.map(({ devices }) => devices[0].build)).toEqual(['1', '2']);
  });

  it('is not sought in a log that lies beside results', async () => {
    expect((await ingest({ 'a.xml': suiteXml(PASS), 'build.log': `cat\n${second}` })).verdicts).toEqual(['C#t passed']);
  });
});

describe('parameters', () => {
  it('refuse `module` for a file of several modules, and not for one module on two ABIs', async () => {
    const of = (...modules) => tradefedXml({ modules: modules.map((each) => ({ ...each, cases: { a: 'pass' } })) });
    const { error } = await lab.upload(of({ name: 'A' }, { name: 'B' }), { module: 'A' });
    expect(error).toMatch(/several modules.*"A" and "B".*Leave it out/);
    expect((await ingest(of({ name: 'A' }, { name: 'A', abi: 'x86' }), { module: 'Renamed' })).runCount).toBe(2);
  });

  it('leave its runs to such an upload that an earlier version took, when it is read again', async () => {
    const xml = tradefedXml({ build: '5', modules: ['A', 'B'].map((name) => ({ name, cases: { [name]: 'pass' } })) });
    const { id } = await lab.upload(xml);
    const { entities } = createServices(lab.services);
    await entities.put([uploadEntity({ ...(await getUpload(entities, id)), parameters: { module: 'Merged' } })]);
    await lab.call('POST', `/uploads/${id}/ingest`);
    expect(await lab.outcome(id)).toMatchObject({
      status: 'ingested',
      runs: [{ module: 'Merged' }, { module: 'Merged' }],
    });
  });

  it.each([
    ['both', '2026-05-01T00:00:00Z', '2026-05-02T00:00:00Z'],
    ['both alike', '2026-05-01T00:00:00Z', '2026-05-01T00:00:00Z'],
    ['the first', '2025-05-01T00:00:00Z', ''],
    ['the retry', '', '2026-05-02T00:00:00Z'],
  ])('keep a retry with its first attempt when `start` is given to %s', async (branch, firstStart, retryStart) => {
    const start = Date.UTC(2026, 0, 1);
    const first = tradefedXml({
      start,
      modules: [{ name: 'R', done: false, cases: { a: 'fail', b: 'pass', c: 'pass' } }],
    });
    const retry = tradefedXml({
      start: start + 1e6,
      history: [start],
      modules: [{ name: 'R', cases: { a: 'pass', b: 'pass' } }],
    });
    const { plans } = await lab.upload(first, { branch, start: firstStart });
    expect((await lab.upload(retry, { branch, start: retryStart })).plans).toEqual(plans);
    expect(await lab.get(`/plan-runs/${plans[0].id}`)).toMatchObject({
      state: 'passed',
      invocations: [{ superseded: true }, { superseded: false }],
    });
  });
});
