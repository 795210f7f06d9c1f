import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startLab } from '../support/lab';
import { scratchFolder } from '../support/scratch';
import { GTEST_JSON, JUNIT, suiteXml, zipOf } from './files';
import { read, readRun, resultsOf } from './read';

const micros = (time) => Date.parse(time) * 1000;

describe('a JUnit file', () => {
  it.each([
    ['<testcase name="t" status="run"><error/></testcase>', 'exception'],
    ['<testcase name="t"><skipped/><failure/></testcase>', 'fail'],
    ['<testcase name="t"><failure/><skipped/></testcase>', 'fail'],
    ['<testcase name="t"><failure/><flakyFailure/></testcase>', 'fail'],
    ['<testcase name="t"><flakyError/><skipped/></testcase>', 'fail'],
    ['<testcase name="t" status="notrun" result="suppressed"/>', 'skip'],
    ['<testcase name="t" status="run" result="skipped"/>', 'skip'],
    ['<testcase name="t" status="disabled"/>', 'skip'],
    ['<testcase name="t"><ignored/></testcase>', 'skip'],
    ['<testcase name="t"><skipped message="TEST_CASE tagged with !mayfail"/><failure/></testcase>', 'skip'],
    ['<testcase name="t" status="fail"/>', 'fail'],
    ['<testcase name="t"><system-out>&lt;failure/></system-out></testcase>', 'pass'],
  ])('reads %s as %s, whatever the counters say', async (element, result) => {
    expect(resultsOf(await readRun(suiteXml(element, { tests: 9, failures: 0 })))).toEqual([`t ${result}`]);
  });

  it('keeps the text of every failed assertion and attempt', async () => {
    const run = await readRun(
      suiteXml(`<testcase name="t"><failure><![CDATA[first <1>]]>\nline</failure>
        <rerunFailure message="again"><stackTrace>second</stackTrace><system-out>noise</system-out></rerunFailure></testcase>`),
    );
    expect(run.cases[0]).toMatchObject({ message: 'first <1>', trace: 'first <1>\nline\n\nsecond' });
  });

  it.each([
    ['1.5', 1500],
    ['1,234.5', 1234500],
    ['0,25', 250],
    ['', undefined],
    ['NaN', undefined],
    ['-1', undefined],
  ])('reads time="%s" as %s ms', async (time, durationMs) => {
    expect((await readRun(suiteXml(`<testcase name="t" time="${time}"/>`))).cases[0].durationMs).toBe(durationMs);
  });

  it.each([
    ['2026-07-01T12:00:00', undefined, '2026-07-01T12:00:00Z'],
    ['2026-07-01T12:00:00', 'Europe/Berlin', '2026-07-01T10:00:00Z'],
    ['2026-03-29 01:30:00', 'Europe/Berlin', '2026-03-29T00:30:00Z'],
    ['2026-07-01T12:00:00.250-0330', 'Europe/Berlin', '2026-07-01T15:30:00.250Z'],
    ['Wed, 01 Jul 2026 12:00:00 GMT', 'Europe/Berlin', '2026-07-01T12:00:00Z'],
    ['1 Jul 2026 12:00:00 GMT', 'Europe/Berlin', '2026-07-01T12:00:00Z'],
  ])('reads the time %s in the zone %s', async (timestamp, zone, utc) => {
    expect((await readRun(suiteXml('<testcase name="t"/>', { timestamp }), { zone })).startedAt).toBe(micros(utc));
  });

  it('says so when it cannot read a time, and guesses none', async () => {
    const { runs, warnings } = await read(suiteXml('<testcase name="t"/>', { timestamp: '01/02/2026' }));
    expect([runs[0].startedAt, warnings]).toEqual([undefined, [expect.stringContaining('"01/02/2026"')]]);
  });

  it('does not look green without cases, or when a suite failed outside them', async () => {
    expect((await readRun('<testsuites/>')).incomplete).toBe('The results list no cases.');
    const run = await readRun(suiteXml('<testcase name="t"/><error message="no database"/>'));
    expect(run.incomplete).toContain('no database');
  });

  it('takes its only device as the target', async () => {
    const run = await readRun(
      suiteXml('<properties><property name="device" value="Pixel 8"/></properties><testcase name="t"/>'),
    );
    expect(run.devices).toEqual([{ target: 'Pixel 8' }]);
  });

  it('is named by the parameter, else by the file, else by itself', async () => {
    const nameOf = async (content, options) => (await readRun(content, options)).module;
    expect(await nameOf(JUNIT, { module: 'given' })).toBe('given');
    expect(await nameOf(JUNIT, { fileName: 'C:\\out\\a.b.xml.gz' })).toBe('a.b');
    expect(await nameOf(await zipOf({ 'out/inner.xml': JUNIT }), { fileName: '' })).toBe('inner');
    expect(await nameOf(JUNIT, { fileName: '' })).toBe('café');
  });
});

describe('GoogleTest JSON', () => {
  it('gives each case its result, and every failure', async () => {
    const run = await readRun(GTEST_JSON, { pieceBytes: 1 });
    expect(resultsOf(run)).toEqual([
      'Light#On/0 pass',
      'Light#Off fail',
      'Light#DISABLED_Dim skip',
      'Light#Blink skip',
    ]);
    expect(run.cases).toMatchObject([{ durationMs: 250 }, { trace: 'a.cc:1\nlit\n\na.cc:2\nhot' }, {}, {}]);
  });

  it('has local times, although they end in Z', async () => {
    expect((await readRun(GTEST_JSON, { zone: 'Asia/Tokyo' })).startedAt).toBe(micros('2026-01-04T23:00:00Z'));
  });

  it('is refused for a status that could mean anything', async () => {
    await expect(read(GTEST_JSON.replace('"RUN"', '"RAN"'))).rejects.toThrow('line 9: The status "RAN"');
  });
});

describe('a runner that fails without saying so in the usual way', () => {
  it('leaves the run incomplete when pytest is interrupted', async () => {
    const run = await readRun(
      suiteXml('<testcase classname="a" name="t"/><testcase time="0.000"/>', { name: 'pytest' }),
    );
    expect(run.cases.map(({ result }) => result)).toEqual(['pass', 'skip']);
    expect(run.incomplete).toMatch('interrupted');
  });

  it.each([
    ['Unable to find executable', 'The case "t" did not start: Unable to find executable.'],
    ['Required Files Missing', 'The case "t" did not start: Required Files Missing.'],
    ['SKIP_RETURN_CODE=1', undefined],
  ])('tells whether CTest meant to skip a test with "%s"', async (reason, incomplete) => {
    const element = `<testcase name="t" classname="t" status="notrun"><skipped message="${reason}"/></testcase>`;
    expect((await readRun(suiteXml(element))).incomplete).toBe(incomplete);
  });

  it.each([
    ['timeout', 'timeout'],
    ['CRASHED', 'exception'],
  ])('reads the status %s as %s', async (status, result) => {
    expect(resultsOf(await readRun(suiteXml(`<testcase name="t" status="${status}"/>`)))).toEqual([`t ${result}`]);
  });
});

describe("the report of Node's runner", () => {
  function reportOf(tests) {
    const path = join(scratchFolder(), 'a.test.mjs');
    writeFileSync(path, `import { describe, test } from 'node:test'; const fail = () => { throw Error() }; ${tests}`);
    return spawnSync(process.execPath, ['--test', '--test-reporter=junit', path]).stdout;
  }

  it('has a case for each test, named by its groups, and no failure for one that is still to do', async () => {
    const lab = await startLab();
    const tests = `test('twin', fail); test('twin', () => {}); test('later', { todo: true }, fail);
      describe('A', () => describe('B', () => test('works', () => {})));`;
    const [{ id }] = (await lab.upload(reportOf(tests), { module: 'M' })).runs;
    const cases = await lab.list(`/tests/M/runs/${id}/cases`);
    expect(cases.map(({ name, verdict }) => `${name} ${verdict}`).sort()).toEqual([
      'A/B#works passed',
      'later skipped',
      'twin [2] passed',
      'twin failed',
    ]);
  });

  it('is incomplete if a test fails after its subtests have passed', async () => {
    const run = await readRun(reportOf(`test('outer', async (t) => { await t.test('inner', () => {}); fail() })`));
    expect(run.incomplete).toBe('A test failed outside its subtests.');
  });
});

describe('the report of an Android instrumentation', () => {
  const assumption = 'org.junit.AssumptionViolatedException: no camera';

  it.each([
    [`<failure>${assumption}</failure>`, 'skip'],
    [`<failure>java.lang.Error\nCaused by: ${assumption}</failure>`, 'fail'],
    [`<failure type="org.junit.AssumptionViolatedException">${assumption}</failure>`, 'fail'],
    [`<failure>in tear-down</failure><failure>${assumption}</failure>`, 'fail'],
  ])('reads %j as %s', async (children, result) => {
    expect(resultsOf(await readRun(suiteXml(`<testcase name="t">${children}</testcase>`)))).toEqual([`t ${result}`]);
  });

  it.each([
    ['Test run failed to complete. Expected 9 tests, received 1', true],
    ["Instrumentation run failed due to 'Native crash'", true],
    ['A warning', false],
  ])('tells from the log "%s" whether it broke off', async (log, brokeOff) => {
    const run = await readRun(suiteXml(`<testcase name="t"/><system-err>${log}\nmore</system-err>`));
    expect(run.incomplete).toBe(brokeOff ? log : undefined);
  });

  it('has a flaky pass where Test Lab marks one', async () => {
    const run = await readRun(
      suiteXml(`<testcase name="a" flaky="true"><failure>slow</failure></testcase>
        <testcase name="b" flaky="true"/><testcase name="c" flaky="false"><failure/></testcase>`),
    );
    expect(run.cases).toMatchObject([
      { result: 'pass', failedBefore: true, message: 'slow' },
      { result: 'pass', failedBefore: true },
      { result: 'fail' },
    ]);
  });
});

describe("GoogleTest's global set-up", () => {
  it.each([
    ['2026-01-05T08:00:00', '1970-01-01T00:00:00', 'skip'],
    ['2026-01-05T08:00:00', '1969-12-31T16:00:00', 'skip'],
    ['2026-01-05T08:00:00', '2026-01-05T08:00:01', 'pass'],
    ['1970-01-01T00:05:00', '1970-01-01T00:05:01', 'pass'],
    ['1970-01-01T00:05:00', '1970-01-01T00:05:00', 'pass'],
    ['1970-01-01T00:05:00', '1970-01-01T00:00:00', 'skip'],
  ])('leaves, in a run of %s, a completed case of %s as a %s', async (runStart, timestamp, result) => {
    const xml = `<testsuites name="AllTests" timestamp="${runStart}"><testsuite name="S" timestamp="${timestamp}">
      <testcase name="t" status="run" result="completed" time="0" timestamp="${timestamp}"/></testsuite></testsuites>`;
    const testsuite = [{ name: 't', status: 'RUN', result: 'COMPLETED', timestamp }];
    const testsuites = [{ timestamp, testsuite }];
    const json = JSON.stringify({ timestamp: runStart, testsuites });
    const sortedJson = JSON.stringify({ testsuites, timestamp: runStart });
    for (const content of [xml, json, sortedJson]) expect(resultsOf(await readRun(content))).toEqual([`t ${result}`]);
  });

  it('fails the run, although the JSON then lacks a comma', async () => {
    const json = `{"testsuites": [{"testsuite": []}  {
      "name": "NonTestSuiteFailure", "testsuite": [{"failures": [{"failure": "no HAL"}]}]}]}`;
    expect(resultsOf(await readRun(json))).toEqual(['NonTestSuiteFailure fail']);
  });
});

describe('different tests of one name', () => {
  const twins = '<testcase name="t"><failure/></testcase><testcase name="t"/>';
  const testNg = (cases) =>
    `<!-- Generated by org.testng.reporters.JUnitXMLReporter --><testsuite>${cases}</testsuite>`;

  it.each([
    ['Cucumber', suiteXml(twins, { name: 'Cucumber' }), ['t failed', 't [2] passed']],
    ['doctest', suiteXml(twins, { doctest_version: '2.4.9' }), ['t failed', 't [2] passed']],
    ['Mocha with a title', suiteXml(twins, { file: 'test/light.js' }), ['t failed', 't [2] passed']],
    ['Jasmine', suiteXml(twins, { hostname: 'localhost', disabled: '0' }), ['t failed', 't [2] passed']],
    [
      'behave',
      suiteXml('<testcase name="t" status="failed"><failure/></testcase><testcase name="t" status="passed"/>'),
      ['t failed', 't [2] passed'],
    ],
    ['TestNG', testNg(twins), ['t failed', 't [2] passed']],
    ['TestNG, unlike its retries', testNg(twins.replace('failure', 'skipped')), ['t passed']],
  ])('stay apart in a report of %s', async (_producer, xml, verdicts) => {
    const lab = await startLab();
    const [{ id }] = (await lab.upload(xml, { module: 'M' })).runs;
    const cases = await lab.list(`/tests/M/runs/${id}/cases`);
    expect(cases.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual(verdicts);
  });
});

describe('what a file declares', () => {
  const PASS = '<testcase name="t"/>';
  const inRoot = (attributes, ...suites) => `<testsuites ${attributes}>${suites.join('')}</testsuites>`;

  it.each([
    [inRoot('errors="1"', suiteXml(PASS)), 'declares 1 failure and lists none'],
    [suiteXml(PASS, { tests: 3 }), 'declares 2 tests that it does not list'],
    [inRoot('tests="3"', suiteXml(PASS, { tests: 1 })), 'declares 2 tests'],
    [inRoot('tests="3"', suiteXml(PASS, { tests: 2 }), suiteXml(PASS + PASS, { tests: 1 })), 'declares 1 test '],
    [suiteXml(`${PASS}<testcase name="s"><skipped/></testcase>`, { tests: 3, skipped: 1 }), 'declares 1 test '],
    [suiteXml(PASS, { tests: 2 }) + suiteXml(PASS, { tests: 1, skipped: 1 }), 'declares 1 test '],
  ])('makes it incomplete if that is not listed: %s', async (xml, reason) => {
    expect((await readRun(xml)).incomplete).toContain(reason);
  });

  it.each([
    ['no errors', inRoot('errors="0"', suiteXml(PASS))],
    ['nested suites', suiteXml(PASS + suiteXml(PASS + PASS, { tests: 2 }), { tests: 2 })],
    ["Surefire's attempts", suiteXml('<testcase name="t"><flakyFailure/><flakyError/></testcase>', { tests: 3 })],
    ['disabled tests', suiteXml(PASS, { tests: 3, disabled: 1, skipped: 1 })],
    ["Mocha's pending tests", inRoot('tests="2" skipped="1"', suiteXml(PASS, { tests: 2 }))],
    ["Catch2's assertions", inRoot('', suiteXml(PASS, { tests: 26, hostname: 'tbd' }))],
    ["doctest's assertions", suiteXml(PASS, { tests: 26, doctest_version: '2.4.11' })],
    ["pytest's subtests", inRoot('tests="4"', suiteXml(PASS, { name: 'pytest', tests: 4 }))],
  ])('may count %s', async (_, xml) => expect((await readRun(xml)).incomplete).toBeUndefined());
});
