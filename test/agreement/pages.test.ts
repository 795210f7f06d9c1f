import { repeat } from '../../cli/serve/repeat';
import { until } from '../../testing/until';
import { HOUR_MS, resultOf, START_MS } from '../plans/inputs';
import { serve } from '../support/cli';
import { startLab } from '../support/lab';

/** Each upload starts an hour after the one before. */
async function labWithClock() {
  const lab = await startLab();
  let start = START_MS;
  const send = (build, modules, options = {}, query = {}) =>
    lab.upload(resultOf(modules, { build, start: (start += HOUR_MS), ...options }), query);
  return { ...lab, send, green: async () => (await lab.get('/green-builds')).items };
}

const [PASS, FAIL] = [{ a: 'pass' }, { a: 'fail' }];

describe('a green build', () => {
  it.each(['vts --exclude-filter A', 'vts -m B', 'vts'])(
    'is not made by "%s" without the failing module',
    async (command) => {
      const lab = await labWithClock();
      await lab.send('1', { A: FAIL, B: PASS });
      await lab.send('1', { B: PASS }, { command });
      const [{ build, targets }] = await lab.green();
      expect([build, targets[0].newest.state]).toEqual([undefined, 'failed']);
      await lab.send('1', { A: PASS, B: PASS });
      expect(await lab.green()).toMatchObject([{ build: '1' }]);
    },
  );

  it('is not made by an older suite, nor kept by a clock that is ahead', async () => {
    const lab = await labWithClock();
    await lab.send('abc', { A: PASS }, { start: Date.now() + 9000 * HOUR_MS });
    await new Promise((resume) => setTimeout(resume, 2));
    await lab.send('def', { A: FAIL }, { suiteVersion: '14_r10', start: Date.now() });
    await lab.send('def', { A: PASS }, { suiteVersion: '14_r2', start: Date.now() });
    expect(await lab.green()).toMatchObject([
      { build: 'abc', targets: [{ newest: { build: 'def', state: 'failed' } }] },
    ]);
  });

  it('is not kept by a pass from a clock that is ahead, once the same build fails', async () => {
    const lab = await labWithClock();
    await lab.send('1', { A: PASS }, { start: Date.now() + 9000 * HOUR_MS });
    await lab.runAlerts();
    lab.clock.offset = 2000;
    await lab.send('1', { A: FAIL }, { start: Date.now() + 1000 });
    await lab.runAlerts();
    expect((await lab.green())[0].build).toBeUndefined();
    expect(await lab.get('/tests/A')).toMatchObject({ failCount: 1 });
    expect(await lab.get('/gate', { head: 'build:1' })).toMatchObject({ passed: false });
  });

  it('belongs to one product, unless the lab names their branch', async () => {
    const lab = await labWithClock();
    for (const query of [{}, { branch: 'main' }]) {
      await lab.send('7', { A: PASS }, { product: 'heron' }, query);
      await lab.send('500', { A: PASS }, { product: 'wren' }, query);
    }
    expect((await lab.green()).map(({ branch, product, build }) => [branch, product, build])).toEqual([
      ['android-14', 'heron', '7'],
      ['android-14', 'wren', '500'],
      ['main', undefined, undefined],
    ]);
  });
});

describe('the grid', () => {
  it('goes by builds, whenever they were tested', async () => {
    const lab = await labWithClock();
    await lab.send('101', { A: PASS });
    await lab.send('105', { A: FAIL });
    await lab.send('103', { A: PASS });
    for (const step of [() => {}, lab.runAlerts]) {
      await step();
      const grid = await lab.get('/tests/A/grid');
      expect(grid).toMatchObject({ failingRowCount: 1, rows: [{ cells: 'fpp' }] });
      expect(grid.runs.map(({ build }) => build)).toEqual(['105', '103', '101']);
    }
    const first = await lab.get('/tests/A/grid', { runs: 1 });
    expect(first).toMatchObject({ failingRowCount: 1, runs: [{ build: '103' }] });
    await lab.send('106', { A: PASS });
    await lab.runAlerts();
    expect(await lab.get('/tests/A/grid', { runs: 1, cursor: first.cursor })).toEqual(first);
  });

  it('does not count a retired case as failing', async () => {
    const lab = await labWithClock();
    await lab.send('1', { A: { a: 'pass', b: 'fail' } });
    const counts = [];
    for (const build of ['2', '3', '4']) {
      await lab.send(build, { A: PASS });
      counts.push((await lab.get('/tests/A/grid')).failingRowCount);
    }
    expect(counts).toEqual([1, 1, 0]);
  });
});

it('counts the modules that a whole plan run lost against the default base, and names that base', async () => {
  const lab = await labWithClock();
  await lab.send('1', { A: PASS, B: { a: 'pass', b: 'pass' } });
  const { id, plans } = await lab.send('2', { A: PASS });
  await lab.send('3', { A: PASS }, { command: 'vts -m A' });
  await lab.send('4', { A: PASS, B: PASS, C: PASS });
  const named = await lab.get('/compare', { head: 'build:2', base: 'build:1' });
  expect(named).toMatchObject({ counts: { missing: 2 }, baseBuilds: ['1'] });
  for (const head of ['build:2', `plan-run:${plans[0].id}`, `upload:${id}`])
    expect(await lab.get('/compare', { head })).toEqual(named);
  expect(await lab.list('/compare/cases', { head: 'build:2', change: 'missing' })).toHaveLength(2);
  expect((await lab.get('/compare', { head: 'build:3' })).counts.missing).toBe(0);
  expect(await lab.get('/gate', { head: 'build:2' })).toMatchObject({ passed: true });
  const presubmit = await lab.send('P9', { A: PASS });
  expect((await lab.get('/compare', { head: `upload:${presubmit.id}` })).counts.missing).toBe(2);
});

it("shows a build's own results, with a partial run that failed and without a presubmit", async () => {
  const lab = await labWithClock();
  await lab.send('1', { A: FAIL, B: PASS });
  await lab.send('1', { B: FAIL }, { command: 'vts -m B' });
  await lab.send('1', { A: PASS, B: PASS }, {}, { type: 'presubmit' });
  await lab.send('1', { C: PASS }, { product: 'wren' });
  const { items, planRuns } = await lab.get('/plan-build', { plan: 'vts', build: '1', product: 'heron' });
  expect(items.map(({ module, state }) => `${module} ${state}`)).toEqual(['A failed', 'B failed']);
  expect(planRuns.map(({ filtered }) => filtered)).toEqual([true, false]);
});

describe('a plan run', () => {
  it('lists a failed module that did not finish as incomplete too', async () => {
    const lab = await labWithClock();
    const { plans } = await lab.send('1', { A: { cases: FAIL, done: false }, B: FAIL });
    const listed = async (state) =>
      (await lab.list(`/plan-runs/${plans[0].id}/modules`, { state })).map(({ module }) => module);
    expect([await listed('incomplete'), await listed('failed'), await listed('passed')]).toEqual([
      ['A'],
      ['A', 'B'],
      [],
    ]);
  });

  it("counts what passed on a retry as flaky, keeps a failure that the retry skipped, and has every attempt's devices", async () => {
    const lab = await startLab();
    const on = (serials, xml) => lab.upload(xml.replace('devices="SERIAL1"', `devices="${serials}"`));
    const { runs } = await on('A,B', resultOf({ M: { a: 'fail', b: 'fail' } }, { start: START_MS }));
    await on('B, C', resultOf({ M: { a: 'pass', b: 'IGNORED' } }, { start: START_MS + HOUR_MS, history: [START_MS] }));
    const [summary] = await lab.list('/plan-runs');
    expect(summary).toMatchObject({ state: 'failed', passCount: 1, flakyCount: 1, failCount: 1, deviceCount: 3 });
    const serialsOf = async (path) => (await lab.get(path)).devices.map(({ serial }) => serial);
    expect(await serialsOf(`/plan-runs/${summary.id}`)).toEqual(['A', 'B', 'C']);
    expect(await serialsOf(`/tests/M/runs/${runs[0].id}`)).toEqual(['A', 'B']);
  });
});

it('gives one break and its fix no flake rate', async () => {
  const lab = await labWithClock();
  const rateAfter = async (results, first) => {
    for (const [at, a] of results.entries()) await lab.send(`${first + at}`, { A: { a } });
    await lab.runAlerts();
    return (await lab.list('/tests/A/case-states', { name: 'C#a' }))[0];
  };
  expect(await rateAfter(['pass', 'pass', 'fail', 'fail', 'pass'], 1)).toMatchObject({ flakeRate: 0, flakes: 0 });
  expect(await rateAfter(['fail', 'pass', 'pass'], 6)).toMatchObject({ flaky: true, flakeRate: 3 / 8 });
});

it("takes a deleted upload's notifications off the lists after they have gone out", async () => {
  const lab = await labWithClock();
  async function told(build, modules) {
    const upload = await lab.send(build, modules);
    for (let turn = 0; turn < 3; turn++) {
      await lab.runAlerts();
      lab.clock.offset += HOUR_MS;
    }
    return upload;
  }
  const lists = () =>
    Promise.all([{}, { kind: 'cases' }, { module: 'A' }].map((query) => lab.list('/notifications', query)));
  await told('1', { A: { a: 'fail', b: 'pass' } });
  const before = await lists();
  const wrong = await told('2', { A: { cases: { a: 'pass', b: 'fail' }, done: false } });
  expect((await lists()).map(({ length }) => length)).toEqual([3, 2, 3]);
  expect(await (await lab.request('/metrics')).text()).toContain('vts_waiting_notifications 0');
  await lab.call('DELETE', `/uploads/${wrong.id}`);
  await lab.runAlerts();
  // The first breakage stands again, and is told anew.
  const links = (await lists()).flat().flatMap((each) => [each, ...each.broken].flatMap(({ runId }) => runId ?? []));
  expect(new Set(links)).toEqual(new Set([before[0][0].broken[0].runId]));
  expect((await lists()).flat().filter(({ fixedTotal }) => fixedTotal > 0)).toEqual([]);
});

describe('what is new', () => {
  it('changes the version, and waits until the job has counted it', async () => {
    const lab = await labWithClock();
    const seen = [await lab.get('/activity')];
    const after = async (work) => {
      const answer = await work();
      seen.push(await lab.get('/activity'));
      return answer;
    };
    const { id } = await after(() => lab.send('1', { A: FAIL, B: PASS }));
    await after(lab.runAlerts);
    await after(() => lab.call('POST', '/known-issues', { module: 'A', note: 'x' }).then(lab.runAlerts));
    await after(() => lab.call('DELETE', `/uploads/${id}`));
    await after(lab.runAlerts);
    expect(seen.map(({ pendingRuns }) => pendingRuns)).toEqual([0, 2, 0, 0, 2, 0]);
    expect(new Set(seen.map(({ version }) => version)).size).toBe(seen.length);
    await lab.runAlerts();
    expect(await lab.get('/activity')).toEqual(seen.at(-1));
  });

  it('is counted on one machine without waiting for the timer', async () => {
    const server = await serve({ args: ['--alert-every', '3600'] });
    const { id } = await server.upload(resultOf({ A: FAIL }));
    await until(async () => (await server.get('/tests/A')).failCount === 1, 'the count of the failure');
    await server.call('DELETE', `/uploads/${id}`);
    await until(async () => (await server.list('/tests')).length === 0, 'the end of the module');
  });

  it.each([
    [3600, 2],
    [0, 0],
  ])('with a timer of %d s, a burst of three uploads gets %d jobs', async (seconds, expected) => {
    let turns = 0;
    const job = repeat(seconds, async () => turns++);
    for (let turn = 0; turn < 3; turn++) job.soon();
    await new Promise(setImmediate);
    job.stop();
    expect(turns).toBe(expected);
  });
});
