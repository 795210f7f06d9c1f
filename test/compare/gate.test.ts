import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS, junitOf, resultOf, START_MS } from '../plans/inputs';
import { range } from '../platform/platforms';
import { PROGRAM, runCli } from '../support/cli';
import { startLab } from '../support/lab';
import { scratchFolder } from '../support/scratch';

const STEADY = { broken: 'fail', flaky: 'pass', known: 'pass', steady: 'pass' };

let lab;
let presubmits = 0;
const cli = (...args) => runCli(args, { VTS_URL: lab.url });

async function presubmit(modules, options = {}) {
  const build = `P${++presubmits}`;
  await lab.upload(resultOf(modules, { build, start: START_MS + presubmits, ...options }));
  return build;
}

const gate = async (modules, query = {}, options = {}) =>
  lab.get('/gate', { head: `build:${await presubmit(modules, options)}`, ...query });

function pipe(input, ...args) {
  return new Promise((done) => {
    const env = { ...process.env, VTS_URL: lab.url };
    const onExit = (error, stdout, stderr) => done({ code: error?.code ?? 0, stdout, stderr });
    execFile(process.execPath, [PROGRAM, ...args], { env }, onExit).stdin.end(input);
  });
}

beforeAll(async () => {
  lab = await startLab();
  for (const at of range(30)) {
    const A = { ...STEADY, flaky: at % 4 === 2 ? 'fail' : 'pass' };
    await lab.upload(resultOf({ A, B: { a: 'pass' } }, { build: `${at + 1}` }));
  }
  await lab.call('POST', '/known-issues', {
    module: 'A',
    case: 'C#known',
    reason: 'no signal',
    note: 'the rack moved',
  });
  await lab.runAlerts();
});

describe('the gate', () => {
  it('passes old, known and flaky failures, and says which it excused', async () => {
    const build = await presubmit({ A: { ...STEADY, flaky: 'fail', known: ['fail', 'got no signal'] } });
    const { code, stdout } = await cli('gate', build);
    expect(stdout).toMatch(/^The gate passed\n.*1 still failing.*\nBase: 30\./);
    expect(stdout).toMatch(/Excused as known \(1\)\n- A C#known .*: the rack moved/);
    expect(stdout).toMatch(/Excused as flaky \(1\)\n- A C#flaky /);
    expect(code).toBe(0);
  });

  it('gives no reason for a known issue that has neither note nor link', async () => {
    const { id } = await lab.call('POST', '/known-issues', { module: 'B', case: 'C#a' });
    const { stdout } = await cli('gate', await presubmit({ B: { a: 'fail' } }));
    await lab.call('DELETE', `/known-issues/${id}`);
    expect(stdout).toMatch(/Excused as known \(1\)\n- B C#a [^:]*\n/);
  });

  it('fails for a new failure, for a known case that fails otherwise, and for one without a base', async () => {
    const build = await presubmit({ A: { ...STEADY, steady: 'fail', known: ['fail', 'crash'] }, Fresh: { a: 'fail' } });
    const { code, stdout } = await cli('gate', build, '--format', 'json');
    const { passed, newFailures, modulesWithoutBase } = JSON.parse(stdout);
    expect([code, passed, modulesWithoutBase]).toEqual([1, false, 1]);
    expect(newFailures.items.map((item) => item.case)).toEqual(['C#known', 'C#steady', 'C#a']);
  });

  it.each([
    ['a module broke off', { A: { cases: STEADY, done: false } }, {}, {}, 'did not run to its end'],
    ['a module never started', { A: STEADY }, {}, { modulesTotal: 2 }, 'no result for 1 of its modules'],
    [
      'a shard is missing',
      { A: STEADY },
      { module: 'A' },
      { command: 'vts --shard-count 2 --shard-index 0' },
      '1 of its 2 shards',
    ],
    ['a module of the base is missing', { A: STEADY }, { base: 'build:30' }, {}, 'The base has it'],
    ['a required module is missing', { A: STEADY }, { require: 'A\nB', subset: true }, {}, 'It is required'],
    ['many cases are missing', { A: { steady: 'pass' } }, {}, {}, "3 of the base's cases"],
    ['every case was skipped', { Fresh: { a: 'IGNORED' } }, {}, {}, 'No case ran'],
    ['there is no result at all', {}, {}, {}, 'There are no runs'],
  ])('stays shut when %s', async (_, modules, query, options, reason) => {
    const { passed, gaps } = await gate(modules, query, options);
    expect([passed, gaps.items]).toEqual([
      false,
      [expect.objectContaining({ reason: expect.stringContaining(reason) })],
    ]);
  });

  it('passes a renamed case, a filtered run, a declared subset, and a retry that finished the job', async () => {
    const { steady, ...others } = STEADY;
    expect((await gate({ A: { ...others, renamed: steady } })).passed).toBe(true);
    expect((await gate({ A: { steady } }, {}, { command: 'vts -m A -t C#steady' })).passed).toBe(true);
    expect((await gate({ A: { steady } }, { base: 'build:30', subset: true })).passed).toBe(true);
    const build = await presubmit(
      { A: { cases: { steady: 'fail' }, done: false } },
      { start: START_MS, modulesTotal: 2 },
    );
    await lab.upload(
      resultOf({ A: STEADY, B: { a: 'pass' } }, { build, start: START_MS + DAY_MS, history: [START_MS] }),
    );
    expect((await lab.get('/gate', { head: `build:${build}` })).passed).toBe(true);
  });

  it('judges what `upload --json` has just sent, and fails if any file was refused', async () => {
    const [good, empty, cut] = ['good.xml', 'empty.xml', 'cut.xml'].map((name) => join(scratchFolder(), name));
    writeFileSync(good, junitOf([['a', 'pass']]));
    writeFileSync(empty, '');
    writeFileSync(cut, junitOf([['a', 'pass']]).slice(0, -5));
    const codeAfter = async (...files) =>
      (await pipe((await cli('upload', '--json', '--type', 'presubmit', ...files)).stdout, 'gate', '-')).code;
    expect([
      await codeAfter(good),
      await codeAfter(good, cut),
      await codeAfter(good, empty),
      await codeAfter(empty),
    ]).toEqual([0, 1, 1, 1]);
    expect(await cli('gate', '')).toMatchObject({ code: 1, stderr: expect.stringContaining('names no ID') });
  });

  it('fails for a performance regression only when asked to', async () => {
    const benchmark = (ns) => {
      const runOf = (at) => ({
        name: 'BM_sort',
        run_type: 'iteration',
        iterations: 9,
        real_time: ns + at,
        cpu_time: ns + at,
        time_unit: 'ns',
      });
      return JSON.stringify({ context: { num_cpus: 2 }, benchmarks: range(10).map(runOf) });
    };
    await lab.upload(benchmark(1000), { module: 'Bench', build: '500' });
    await lab.upload(benchmark(2000), { module: 'Bench', build: 'P500' });
    expect((await cli('gate', 'P500')).code).toBe(0);
    const { code, stdout } = await cli('gate', 'P500', '--performance');
    expect([code, stdout]).toEqual([1, expect.stringMatching(/Bench BM_sort.* ns \(regression, \+99\.5%\)/)]);
    expect((await cli('compare', 'P500', '500', '--performance')).stdout).toContain('improvement');
  });
});

describe('reports', () => {
  it("keep users' text as text", async () => {
    const name = '`` <img src=x> [a](b) @all\n# title \u009b2J';
    const build = await presubmit({ '::error::M': { [name]: ['fail', '**bold**\nsecond line'] } });
    const markdown = (await cli('compare', 'latest', build, '--format', 'markdown')).stdout;
    expect(markdown).toContain(
      '- `::error::M` ``` C#`` <img src=x> [a](b) @all\\x0a# title \\x9b2J ``` on `android-14',
    );
    expect(markdown).toContain(': `**bold**`\n');
    const text = (await cli('gate', build)).stdout;
    expect(text).toContain('\n- ::error::M C#`` <img src=x> [a](b) @all\\x0a# title \\x9b2J on');
    const { cases } = JSON.parse((await cli('compare', 'latest', build, '--format', 'json')).stdout);
    expect(cases.newlyFailing[0].case).toBe(`C#${name}`);
  });

  it('show the state of the lab and of a module', async () => {
    const { stdout } = await cli('status');
    expect(stdout).toMatch(/Failing \(1\)\n- A: 1 failing \(0 new, 0 known\), 3 passing/);
    expect(stdout).toContain('- vts on android-14 example/heron: none');
    expect((await cli('status', 'A')).stdout).toMatch(/Breakages \(1\)\n- C#broken on .* since 1\n/);
    expect(await cli('status', 'nothing')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('There is no module'),
    });
  });
});

it('does not pass a gate on performance whose benchmarks broke off', async () => {
  const send = (build, ...benchmarks) => lab.upload(JSON.stringify({ benchmarks }), { module: 'Bench', build });
  const row = (name, rest = {}) => ({ name, real_time: 5, ...rest });
  await send('7001', row('a'), row('b'));
  await send('P7002', row('a'), row('b', { error_occurred: true }));
  const gateOf = (query) => lab.get('/gate', { head: 'build:P7002', performance: true, ...query });
  expect((await gateOf({})).gaps.items).toMatchObject([
    { reason: "Only 1 of the base's 2 profiling points were measured." },
  ]);
  expect((await gateOf({ subset: true })).passed).toBe(true);
});

it('takes a base of the same kind where cases and benchmarks run on different builds', async () => {
  const cases = junitOf([['old', 'fail']]);
  const benchmarks = JSON.stringify({ benchmarks: [{ name: 'a', real_time: 5 }] });
  let day = 0;
  const send = (module, build, file) =>
    lab.upload(file, { module, build, start: new Date(START_MS + day++ * DAY_MS).toISOString() });
  for (const [module, seldom, often] of [
    ['SeldomTested', cases, benchmarks],
    ['SeldomMeasured', benchmarks, cases],
  ]) {
    await send(module, '8000', seldom);
    for (const at of range(7)) await send(module, `${8001 + at}`, often);
    await send(module, 'P8008', seldom);
    expect(await lab.get('/gate', { head: 'build:P8008', module, performance: true })).toMatchObject({
      passed: true,
      baseBuilds: { items: ['8000'] },
    });
  }
});
