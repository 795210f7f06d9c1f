import { gzipSync } from 'node:zlib';
import { correctPlanRuns } from '../../shared/features/plans';
import { runKey } from '../../shared/features/runs';
import { getRuns } from '../../shared/features/runs/store/test-run';
import { TransientFault } from '../../shared/platform/faults';
import { encodeMessage } from '../../testing/inputs/protobuf';
import { range } from '../platform/platforms';
import { startLab } from '../support/lab';
import { countingReads, DAY_MS, HOUR_MS, junitOf, permutations, resultOf, sample, START_MS } from './inputs';

async function onlyPlanRun(lab) {
  const listed = await lab.list('/plan-runs');
  expect(listed).toHaveLength(1);
  const detail = await lab.get(`/plan-runs/${listed[0].id}`);
  expect(detail).toMatchObject(listed[0]);
  return detail;
}

const modulesOf = (lab, { id }, query = {}) => lab.list(`/plan-runs/${id}/modules`, query);

describe('a Tradefed invocation', () => {
  it('is one plan run with totals and a matrix, worst first, even when sent twice', async () => {
    const lab = await startLab();
    const xml = resultOf({
      A: { a: 'pass', b: 'IGNORED' },
      B: { cases: { a: 'pass' }, done: false },
      C: { cases: { a: 'fail' }, abi: 'armeabi-v7a' },
    });
    const upload = await lab.upload(xml);
    await lab.upload(gzipSync(xml));
    const planRun = await onlyPlanRun(lab);
    expect(upload.plans).toEqual([{ name: 'vts', id: planRun.id }]);
    expect(planRun).toMatchObject({ state: 'failed', passCount: 2, failCount: 1, skipCount: 1, hosts: ['host-1'] });
    expect(planRun).toMatchObject({ modulesTotal: 3, modulesDone: 2, modulesFailed: 1, invocations: [{ attempt: 1 }] });
    const rows = await modulesOf(lab, planRun, { limit: 2 });
    expect(rows.map(({ module, state, cells }) => [module, state, planRun.variants[cells[0].variant].abi])).toEqual([
      ['C', 'failed', 'armeabi-v7a'],
      ['B', 'incomplete', 'arm64-v8a'],
      ['A', 'passed', 'arm64-v8a'],
    ]);
    expect(await modulesOf(lab, planRun, { search: 'b' })).toMatchObject([{ module: 'B' }]);
    expect((await lab.get(`/tests/A/runs/${rows[2].cells[0].runIds[0]}`)).plan.id).toBe(planRun.id);
  });

  it.each([
    ['a module broke off', resultOf({ A: { cases: { a: 'pass' }, done: false } }), '1 of 1 modules did not run'],
    ['a module never started', resultOf({ A: { a: 'pass' } }, { modulesTotal: 3 }), 'no result for 2'],
    ['it has no module', resultOf({}), 'No case ran'],
    ['every case was skipped', resultOf({ A: { a: 'IGNORED' } }), 'No case ran'],
  ])('is not green when %s', async (_, xml, reason) => {
    const lab = await startLab();
    await lab.upload(xml);
    expect(await onlyPlanRun(lab)).toMatchObject({ state: 'incomplete', incomplete: expect.stringContaining(reason) });
  });

  const attempts = [
    resultOf({ A: { a: 'fail', b: 'fail' }, B: { cases: {}, done: false } }, { start: START_MS, modulesTotal: 3 }),
    resultOf({ A: { a: 'pass', b: 'fail' }, B: { a: 'pass' } }, { start: START_MS + HOUR_MS, history: [START_MS] }),
    resultOf(
      { A: { a: 'pass', b: 'pass' }, B: { a: 'pass' }, C: { a: 'pass' } },
      { start: START_MS + 2 * HOUR_MS, history: [START_MS, START_MS + HOUR_MS], host: 'host-2' },
    ),
  ];
  it.each(permutations([0, 1, 2]))('is superseded by its retries, arriving as %d %d %d', async (...order) => {
    const lab = await startLab();
    for (const at of order) await lab.upload(attempts[at]);
    const planRun = await onlyPlanRun(lab);
    expect(planRun).toMatchObject({ state: 'passed', passCount: 4, failCount: 0, modulesDone: 3, attemptCount: 3 });
    expect(planRun.invocations.map(({ superseded, failCount }) => [superseded, failCount])).toEqual([
      [true, 2],
      [true, 1],
      [false, 0],
    ]);
    expect(await lab.list('/plan-runs', { host: 'host-1' })).toMatchObject([{ state: 'passed' }]);
    expect(await lab.list('/plan-runs', { state: 'failed' })).toEqual([]);
  });

  it('keeps the failures of a module that its retry leaves out', async () => {
    const lab = await startLab();
    await lab.upload(resultOf({ A: { a: 'fail' }, B: { a: 'fail' } }, { start: START_MS }));
    await lab.upload(resultOf({ A: { a: 'pass' } }, { start: START_MS + HOUR_MS, history: [START_MS] }));
    expect(await onlyPlanRun(lab)).toMatchObject({ state: 'failed', passCount: 1, failCount: 1 });
  });

  it('adds up its shards, and is not green before the last', async () => {
    const lab = await startLab();
    const shard = (index, modules) =>
      resultOf(modules, { command: `vts --shard-count 3 --shard-index ${index}`, start: START_MS + index * 1000 });
    await Promise.all([lab.upload(shard(2, { A: { a: 'pass' } })), lab.upload(shard(0, { A: { b: 'pass' } }))]);
    expect(await onlyPlanRun(lab)).toMatchObject({ incomplete: 'Only 2 of its 3 shards have arrived.' });
    await lab.upload(shard(1, { B: { a: 'pass' } }));
    expect(await onlyPlanRun(lab)).toMatchObject({ state: 'passed', passCount: 3, modulesTotal: 2, filtered: false });
  });

  it('is not lost when the last write of its ingest fails', async () => {
    let hasFailed = false;
    function adapt(services) {
      const transact = services.entities.transact.bind(services.entities);
      const put = (transaction) => (entities) => {
        if (hasFailed || !entities.some(({ key }) => key[0] === 'PlanRun')) return transaction.put(entities);
        hasFailed = true;
        throw new Error('cut off');
      };
      services.entities.transact = (work) => transact((transaction) => work({ ...transaction, put: put(transaction) }));
      return services;
    }
    const lab = await startLab({ adapt });
    await lab.upload(resultOf({ A: { a: 'pass' } }));
    while ((await lab.list('/plan-runs')).length === 0);
    expect([hasFailed, (await onlyPlanRun(lab)).passCount]).toEqual([true, 1]);
  });
});

describe('uploads with a plan parameter', () => {
  it('make one plan run a build, in which a repeated case counts once', async () => {
    let commits = 0;
    function adapt(services) {
      const transact = services.entities.transact.bind(services.entities);
      services.entities.transact = async (work) => {
        const answer = await transact(work);
        if (++commits % 3 === 0) throw new TransientFault('applied, and then lost');
        return answer;
      };
      return services;
    }
    const lab = await startLab({ adapt });
    const send = (module, cases, start) => lab.upload(junitOf(cases), { module, plan: 'unit', build: '7', start });
    await Promise.all([
      send('again', [['a', 'pass']], '2026-03-02'),
      send('again', Object.entries({ a: 'fail', b: 'pass' }), '2026-03-01'),
      ...range(20).map((at) => send(`m${at}`, [['a', 'pass']], '2026-03-01')),
    ]);
    const totals = { passCount: 22, failCount: 0, flakyCount: 1, modulesTotal: 21 };
    expect(await onlyPlanRun(lab)).toMatchObject({ plan: 'unit', state: 'passed', ...totals });
    expect(await lab.services.entities.queryKeys({ kind: 'Block', limit: 1 })).toHaveLength(1);
  });
});

describe("a host's reports", () => {
  const runs = ['01-basic-run', '02-multi-device', '03-profiling'];
  const totals = { passCount: 5, failCount: 4, deviceCount: 2, modulesDone: 3, modulesTotal: 3, type: 'postsubmit' };

  it.each([0, 1, 3])('make a plan run when the plan report follows %d of its runs', async (earlier) => {
    const lab = await startLab();
    for (const name of runs.slice(0, earlier)) await lab.postReport(sample(name));
    await lab.postReport(sample('05-plan-report'));
    await lab.runAlerts();
    const early = await onlyPlanRun(lab);
    expect([early.modulesDone, early.incomplete !== undefined]).toEqual([earlier, earlier < 3]);
    expect(await modulesOf(lab, early)).toHaveLength(3);

    for (const name of runs.slice(earlier)) await lab.postReport(sample(name));
    const planRun = await onlyPlanRun(lab);
    expect(planRun).toMatchObject(totals);
    for (const { module, cells } of await modulesOf(lab, planRun)) {
      const { plan } = await lab.get(`/tests/${module}/runs/${cells[0].runIds[0]}`);
      expect(plan).toEqual({ id: planRun.id, name: planRun.plan });
    }
    lab.clock.offset = 60_000;
    await lab.runAlerts();
    expect(await lab.list('/plan-runs', { branch: planRun.branch })).toMatchObject([totals]);
    expect(await onlyPlanRun(lab)).toEqual(planRun);
  });

  it('stop being looked for after a week', async () => {
    const lab = await startLab();
    await lab.postReport(sample('05-plan-report'));
    lab.clock.offset = 8 * DAY_MS;
    expect((await lab.runAlerts()).completePlanReports).toBe(1);
    lab.clock.offset = 80 * DAY_MS;
    expect((await lab.runAlerts()).completePlanReports).toBe(0);
  });

  it('list a suite result under each of its categories', async () => {
    const lab = await startLab();
    const result = encodeMessage({ 11: 'main', 12: 'heron', 13: '1', 21: 'vts', 33: 32 + 2, 41: 1 });
    await lab.postReport(result.toString('base64'), '/api/test_suite');
    for (const category of ['MANUAL', 'OTA']) expect(await lab.list('/plan-runs', { category })).toHaveLength(1);
  });

  it('make a plan run of a suite result, which expires by its age', async () => {
    const lab = await startLab();
    await lab.postReport(sample('08-suite-result'), '/api/test_suite');
    const sent = JSON.parse(String(sample('08-suite-result', 'json')));
    const planRun = await onlyPlanRun(lab);
    expect(planRun).toMatchObject({
      categories: ['TOT'],
      product: 'aosp_heron',
      passCount: sent.passed_test_case_count,
    });
    expect(await lab.list('/plan-runs', { category: 'OTA' })).toEqual([]);
  });
});

describe('lists of plan runs', () => {
  it('filter, page and name the plans, in a number of reads that the modules do not change', async () => {
    const reads = countingReads();
    const lab = await startLab({ adapt: reads.adapt });
    const modules = Object.fromEntries(range(40).map((at) => [`M${at}`, { a: 'pass' }]));
    for (const build of ['1', '2', '3'])
      await lab.upload(resultOf(modules, { build, start: START_MS + build * DAY_MS }));
    await lab.upload(resultOf({ A: { a: 'fail' } }, { build: '4', product: 'egret' }), { plan: '__c/ts__' });
    const builds = async (query) => (await lab.list('/plan-runs', query)).map(({ build }) => build);
    expect(await builds({ limit: 1 })).toEqual(['3', '2', '1', '4']);
    expect(await builds({ plan: 'vts', from: '2026-03-03', to: '2026-03-04' })).toEqual(['3', '2']);
    expect(await builds({ product: 'egret' })).toEqual(['4']);
    expect(await builds({ state: 'passed', limit: 2 })).toEqual(['3', '2', '1']);
    expect(await lab.list('/plans', { limit: 1 })).toMatchObject([
      { name: '__c/ts__', newest: { build: '4' } },
      { name: 'vts', newest: { build: '3' } },
    ]);
    expect((await lab.get('/filter-values', { prefix: 'E' })).product).toEqual(['egret']);
    expect(await reads.during(() => lab.get('/plan-runs'))).toEqual({ calls: 1, entities: 4 });
    await expect(lab.get('/plan-runs/nothing')).rejects.toThrow('404 There is no plan run');
  });

  it('name the newest build that is green on every target', async () => {
    const lab = await startLab();
    const send = (build, product, module, options = {}) =>
      lab.upload(resultOf({ A: module }, { build, product, ...options }), { branch: 'main' });
    const green = async () => (await lab.get('/green-builds')).items;
    await send('1', 'retired', { a: 'fail' });
    for (const build of ['20', '21', '22', '23', '24']) await send(build, 'heron', { a: 'pass' });
    await send('20', 'egret', { a: 'pass' });
    await send('21', 'egret', { a: 'fail' });
    await send('22', 'egret', { cases: { a: 'pass' }, done: false });
    await send('23', 'egret', { a: 'pass' }, { command: 'vts -m A' });
    expect(await green()).toMatchObject([
      { build: '20', targets: [{ newest: { build: '23' } }, { green: { build: '20' } }] },
    ]);
    await send('21', 'egret', { a: 'pass' }, { start: START_MS - 36 * DAY_MS });
    expect(await green()).toMatchObject([{ build: '21' }]);
  });
});

describe('deleting runs', () => {
  async function remove(lab, runs, upload = undefined) {
    const stored = await getRuns(lab.services.entities, runs);
    await lab.services.entities.delete(runs.map(({ module, id }) => runKey(module, id)));
    await correctPlanRuns(lab.services, stored, upload);
    await correctPlanRuns(lab.services, stored, upload);
  }

  it('brings back the attempt that a deleted retry had superseded, and removes a plan run with none left', async () => {
    const lab = await startLab();
    const first = await lab.upload(resultOf({ A: { a: 'fail' } }, { start: START_MS }));
    const retry = await lab.upload(resultOf({ A: { a: 'pass' } }, { start: START_MS + 1, history: [START_MS] }));
    await remove(lab, retry.runs, retry);
    expect(await onlyPlanRun(lab)).toMatchObject({ state: 'failed', attemptCount: 1 });
    await remove(lab, first.runs, first);
    expect(await lab.list('/plan-runs')).toEqual([]);
  });

  it('leaves a plan run that lost its failing module incomplete', async () => {
    const lab = await startLab();
    const { runs } = await lab.upload(resultOf({ A: { a: 'fail' }, B: { a: 'pass' } }));
    await remove(lab, [runs[0]]);
    expect(await onlyPlanRun(lab)).toMatchObject({ state: 'incomplete', modulesDone: 1, modulesTotal: 2 });
  });

  it("corrects a host's plan report", async () => {
    const lab = await startLab();
    const failing = await lab.postReport(sample('01-basic-run'));
    for (const name of ['02-multi-device', '03-profiling']) await lab.postReport(sample(name));
    const report = await lab.postReport(sample('05-plan-report'));
    await remove(lab, failing.runs, failing);
    expect(await onlyPlanRun(lab)).toMatchObject({ state: 'incomplete', passCount: 3, modulesDone: 2 });
    await remove(lab, [], report);
    expect(await lab.list('/plan-runs')).toEqual([]);
  });

  it("gives a host's plan report a deleted run that is sent again", async () => {
    const lab = await startLab();
    const failing = await lab.postReport(sample('01-basic-run'));
    for (const name of ['02-multi-device', '03-profiling', '05-plan-report']) await lab.postReport(sample(name));
    const whole = await lab.list('/plan-runs');
    await lab.call('DELETE', `/uploads/${failing.id}`);
    await lab.postReport(sample('01-basic-run'));
    expect(await lab.list('/plan-runs')).toEqual(whole);
    expect((await lab.runAlerts()).completePlanReports).toBe(1);
    expect(await lab.list('/plan-runs')).toEqual(whole);
  });
});
