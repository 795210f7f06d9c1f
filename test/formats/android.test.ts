import { FINGERPRINT } from './files';
import { read, readRun, resultsOf } from './read';

const HERON = { product: 'heron', target: 'heron-userdebug', branch: 'android-14', build: '1001' };

describe('Mobly', () => {
  const record = (name, result, more = '') =>
    `---\nResult: ${result}\nSignature: ${name}-1\nTest Class: T\nTest Name: ${name}\nType: Record\n${more}\n`;
  const summary = (documents, totals = '') => `${documents.join('')}---\nType: Summary\n${totals}\n`;

  it('gives a retry the name and origin of its own first attempt, and keeps repeats apart', async () => {
    const { cases } = await readRun(
      summary([
        record('a', 'FAIL'),
        record('a', 'ERROR'),
        record('a_retry_1', 'FAIL', 'Retry Parent: a-1'),
        record('a_retry_2', 'PASS', 'Parent: {parent: a_retry_1-1, type: retry}'),
        record('b_0', 'FAIL'),
        record('b_1', 'PASS', 'Parent: {parent: b_0-1, type: repeat}'),
      ]),
    );
    expect(cases.map(({ name, result, origin }) => `${name}${origin.join('')} ${result}`).join(', ')).toBe(
      'T#a fail, T#a2 exception, T#a2 fail, T#a2 pass, T#b_0 fail, T#b_1 pass',
    );
  });

  it('takes the build from the first device, and the reasons from all errors', async () => {
    const run = await readRun(
      summary([
        record('a', 'ERROR', 'Details: no link\nExtra Errors:\n  teardown_test: {Stacktrace: "at x\\\n    y"}'),
        record('b', 'PASS', 'Extras: !!python/tuple [!!binary aGk=, !!set {a: null}]'),
        `---\nController Info:\n- {serial: 007, build_info: {build_fingerprint: "${FINGERPRINT}"}}
Controller Name: AndroidDevice\nType: ControllerInfo\n`,
      ]),
    );
    expect(run.devices).toMatchObject([{ ...HERON, serial: '007' }]);
    expect(run.cases[0]).toMatchObject({ message: 'no link', trace: 'at xy' });
  });

  it.each([
    [summary([record('a', 'SKIP', 'Termination Signal Type: TestAbortClass')]), 'aborted at "T#a"'],
    [summary([record('a', 'PASS')], 'Requested: 2'), 'Only 1 of 2 tests'],
    [summary([record('a', 'PASS')], 'Error: 1'), 'counts failures'],
    [`${summary([record('a', 'PASS')])}---\nRequested Tests: [b]\nType: TestNameList\n`, 'cut off'],
    [`${record('a', 'PASS')}---\nDetails: "half`, 'cut off'],
  ])('is incomplete though nothing failed (%#)', async (text, reason) => {
    expect((await readRun(text)).incomplete).toContain(reason);
  });

  it('never expands aliases, and bounds their number and the size of a record', async () => {
    const level = (at) => `l${at + 1}: &l${at + 1} [${Array(9).fill(`*l${at}`)}]`;
    const bomb = ['l0: &l0 x', ...Array.from({ length: 30 }, (_, at) => level(at)), 'Details: *l30'].join('\n');
    const readWith = (more) => readRun(summary([record('a', 'FAIL', more)]));
    expect(resultsOf(await readWith(bomb))).toEqual(['T#a fail']);
    await expect(readWith(`${bomb}\n? *l30\n: x`)).rejects.toThrow('The YAML is malformed');
    await expect(readWith(`x: &x y\nz: [${Array(1001).fill('*x')}]`)).rejects.toThrow(/alias.*1000/i);
    const long = `Data: ${'x'.repeat(3e6)}`;
    await expect(readWith(long)).rejects.toThrow('line 1: A YAML document is longer than the limit of 2 MiB.');
    expect((await readRun(summary([record('a', 'PASS'), `---\n${long}\nType: UserData\n`]))).cases).toHaveLength(1);
  });

  it('names the line of a damaged record', async () => {
    await expect(read(summary([record('a', 'PASS'), record('b', 'MAYBE')]))).rejects.toThrow(/line 8: The Result/);
  });
});

describe('am instrument -r', () => {
  const status = (code, values) =>
    `${Object.entries(values)
      .map(([key, value]) => `INSTRUMENTATION_STATUS: ${key}=${value}\n`)
      .join('')}INSTRUMENTATION_STATUS_CODE: ${code}\n`;
  const test = (current, name, ...codes) =>
    [1, ...codes].map((code) => status(code, { class: 'A', test: name, current })).join('');
  const END = 'INSTRUMENTATION_CODE: -1\n';

  it('counts each test once, whatever else it sends', async () => {
    const own = status(-1, { metric: 5 }) + status(2, { class: 'A', test: 'a' });
    const tests = [test(1, 'a') + own + status(0, { class: 'A', test: 'a', current: 1 }), test(2, 'b', -2, -2)];
    const run = await readRun([...tests, test(3, 'c', -4), test(4, 'd', -1), test(5, 'null', -2), END].join(''));
    expect(resultsOf(run)).toEqual(['A#a pass', 'A#b fail', 'A#c skip', 'A#d exception', 'A#null fail']);
    expect(run.incomplete).toBeUndefined();
  });

  it.each([
    (at) => `2026-03-01T10:00:${10 + at}.1234567Z `,
    (at) => `[2026-03-01T10:00:${10 + at}.123Z] [Pixel 8] `,
    (at) => `03-01 10:00:${10 + at}.123  812  812 I shell   : `,
    (at) => `${at}> `,
    () => '    ',
  ])('is read alike after what a logger puts before each line (%#)', async (leadOf) => {
    const failure = status(-2, { class: 'A', test: 'b', current: 2, stack: 'lit\n\n\tsaw INSTRUMENTATION_CODE: 0' });
    const text = `$ adb shell\n${test(1, 'a', 0)}${test(2, 'b')}${failure}${END}`;
    const run = await readRun(text.replace(/.*\n/g, (line, at) => leadOf(Math.floor(at / 30)) + line));
    expect(run.cases[1]).toMatchObject({ result: 'fail', trace: 'lit\n\n\tsaw INSTRUMENTATION_CODE: 0' });
    expect(run).toEqual(await readRun(text));
  });

  it('blames a crash on the running test', async () => {
    const run = await readRun(
      `${test(1, 'a')}INSTRUMENTATION_RESULT: shortMsg=Process crashed.\nINSTRUMENTATION_CODE: 0`,
    );
    expect(run.cases).toMatchObject([{ name: 'A#a', result: 'exception', message: 'Process crashed.' }]);
    expect(run.incomplete).toContain('Process crashed.');
  });

  it.each([
    [status(-1, { Error: 'Unable to find instrumentation info' }), 'never ran'],
    ['INSTRUMENTATION_FAILED: com.example/Runner', 'INSTRUMENTATION_FAILED'],
    [status(0, { class: 'A', test: 'a', numtests: 2 }) + END, 'Only 1 of 2'],
    [`${test(1, 'a', 0)}onError: commandError=true\n${END}`, 'onError'],
    [test(1, 'a', 0) + test(1, 'b', 0) + END, 'no INSTRUMENTATION_CODE'],
    [`${test(1, 'a', 0)}INSTRUMENTATION_RESULT: stream=\nFAILURES!!!\n${END}`, 'counts failures'],
  ])('is incomplete though nothing failed (%#)', async (text, reason) => {
    expect((await readRun(text)).incomplete).toContain(reason);
  });
});

describe('dEQP', () => {
  const result = (name, status, end = '#endTestCaseResult') =>
    `#beginTestCaseResult ${name}\n<Text>a &lt; b\n#version 300</Text><Result StatusCode="${status}">why</Result>\n${end}\n`;
  const session = (...cases) => readRun(`#beginSession\n${cases.join('')}#endSession\n`, { fileName: '' });

  it('maps each status, and lets a crash outweigh it', async () => {
    const run = await session(
      ...['QualityWarning', 'Waiver', 'Fail', 'InternalError'].map((status) => result(`dEQP-VK.${status}`, status)),
      result('late', 'Pass', '#terminateTestCaseResult Timeout'),
      result('dead', 'Pass', '#terminateTestCaseResult Crash'),
    );
    expect(run.cases.map(({ result, message }) => `${result} ${message}`).join(', ')).toBe(
      'pass why, skip why, fail why, exception why, timeout Timeout, exception Crash',
    );
    expect([run.module, run.cases[2].trace, run.incomplete]).toEqual(['dEQP-VK', 'a < b\n#version 300', undefined]);
  });

  it('is incomplete if dEQP stopped, or was started again', async () => {
    expect((await session(result('a', 'ResourceError'))).incomplete).toContain('stopped at "a"');
    expect((await session(result('a', 'Pass'), '#beginSession\n', result('b', 'Pass'))).incomplete).toContain(
      'cut off',
    );
  });
});

describe('CTRF', () => {
  const report = (tests, more) => JSON.stringify({ extra: { tests: [1] }, results: { tool: {}, tests, ...more } });

  it('reads final results, with what tells twins apart', async () => {
    const run = await readRun(
      report(
        [
          { name: 'a', suite: ['x', 'y'], status: 'passed', retryAttempts: [{ status: 'failed', message: 'once' }] },
          { name: 'b', status: 'failed', rawStatus: 'timedOut', message: '\x1b[31mslow\x1b[39m', browser: 'webkit' },
          { name: 'c', suite: 'z', status: 'other' },
        ],
        { environment: { buildNumber: 7, branchName: 'main' } },
      ),
    );
    expect(run.cases).toMatchObject([
      { name: 'x/y#a', result: 'pass', failedBefore: true, message: 'once' },
      { name: 'b', result: 'timeout', message: 'slow', origin: ['', 'webkit', '', ''], repeats: 'distinct' },
      { name: 'z#c', result: 'skip' },
    ]);
    expect(run.devices).toEqual([{ build: '7', branch: 'main' }]);
  });

  it('is never green on a guess', async () => {
    const test = { name: 'a', status: 'skipped' };
    expect((await readRun(report([test], { summary: { failed: 1 } }))).incomplete).toContain('counts failures');
    expect((await readRun(report([test], { summary: { tests: 3, skipped: 1 } }))).incomplete).toContain('2 tests');
    const retried = { name: 'a', status: 'passed', retries: 1 };
    expect((await readRun(report([retried], { summary: { tests: 3, pending: 1 } }))).incomplete).toBeUndefined();
    expect((await readRun(report([{ ...test, rawStatus: 'interrupted' }]))).incomplete).toContain('interrupted');
    await expect(read(report([{ ...test, status: 'broken' }]))).rejects.toThrow('The status of "a" must be');
  });
});

it('reads the metrics of androidx Benchmark, with their units', async () => {
  const metrics = { startupMs: { runs: [3, 4] }, frameCount: { runs: [30] } };
  const sampledMetrics = { frameOverrunMs: { P50: -1, P99: 9, runs: [[-2, -1], [9]] } };
  const context = { build: { fingerprint: FINGERPRINT } };
  const run = await readRun(
    JSON.stringify({ context, benchmarks: [{ name: 'b', className: 'A', metrics, sampledMetrics }] }),
  );
  expect(run.points.map(({ name, yLabel, regressionMode, values }) => [name, yLabel, regressionMode, values])).toEqual([
    ['A#b (startupMs)', 'ms', 'increasing', [3, 4]],
    ['A#b (frameCount)', '', 'disabled', [30]],
    ['A#b (frameOverrunMs)', 'ms', 'increasing', [-2, -1, 9]],
    ['A#b (frameOverrunMs P99)', 'ms', 'increasing', [9]],
  ]);
  expect(run.devices).toMatchObject([HERON]);
});

it('reads JaCoCo lines as covered or not, and keeps apart the files of one path in two groups', async () => {
  const group = (name, lines) =>
    `<group name="${name}"><package name="a/b"><sourcefile name="C.kt">${lines}</sourcefile></package></group>`;
  const xml = `<report>${group('app', '<line nr="3" ci="7" mi="2"/><line nr="4"/>')}${group('lib', '<line nr="9"/>')}</report>`;
  expect((await readRun(xml)).coverage).toMatchObject([
    { path: 'a/b/C.kt', lines: [3, 4], hits: [1, 0] },
    { path: 'lib/a/b/C.kt', lines: [9], hits: [0] },
  ]);
});
