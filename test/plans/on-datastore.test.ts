import { startCloud } from '../../testing/stand-ins';
import { startLab } from '../support/lab';
import { afterTests } from '../support/scratch';
import { HOUR_MS, junitOf, resultOf, sample, START_MS } from './inputs';

it('answers every read that spans runs on a legacy Datastore, with no further index', async () => {
  const cloud = await startCloud({ legacy: true });
  afterTests(() => cloud.stop());
  const lab = await startLab({ adapt: (services) => ({ ...services, entities: cloud.services.entities }) });
  await lab.postReport(sample('05-plan-report'));
  await Promise.all([
    lab.postReport(sample('01-basic-run')),
    lab.upload(resultOf({ A: { a: 'pass', b: 'pass' } }, { build: '1' })),
    lab.upload(resultOf({ A: { a: 'fail', b: 'fail' } }, { build: '2', start: START_MS })),
    lab.upload(
      resultOf({ A: { a: 'pass', b: 'fail' } }, { build: '2', start: START_MS + HOUR_MS, history: [START_MS] }),
    ),
    ...['X', 'Y'].map((module) => lab.upload(junitOf([['a', 'pass']]), { module, plan: 'unit', build: '3' })),
  ]);
  await lab.runAlerts();

  const planRuns = await lab.list('/plan-runs', { limit: 1, type: 'postsubmit' });
  expect(planRuns.map(({ passCount, failCount }) => `${passCount}/${failCount}`).join()).toBe('2/0,1/1,2/0,2/4');
  expect(await lab.list('/plan-runs', { plan: 'vts', from: '2026-03-01', to: '2026-03-01' })).toHaveLength(1);
  expect((await lab.list('/plans')).map(({ name }) => name)).toContain('unit');
  expect((await lab.get('/green-builds', { plan: 'vts', branch: 'android-14' })).items).toMatchObject([{ build: '1' }]);
  expect((await lab.list('/builds', { limit: 1, branch: 'android-14' })).at(-1).build).toBe('1');
  expect((await lab.get('/tests/A/grid')).rows.map(({ cells }) => cells)).toEqual(['ffp', 'pfp']);
  expect((await lab.get('/plan-build', { plan: 'vts', build: '1', product: 'heron' })).planRuns).toHaveLength(1);
  expect(await lab.get('/activity')).toMatchObject({ queuedUploads: 0, pendingRuns: 0 });
  expect(await lab.list('/tests/A/history', { name: 'C#b', transitions: true })).toHaveLength(2);
  expect((await lab.get('/gate', { head: 'build:2' })).newFailures.items).toMatchObject([{ case: 'C#b' }]);
});
