import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { migrateFolder } from '../../cli/migrate';
import { clusterIdOf } from '../../shared/features/cases';
import { createIngest } from '../../shared/features/uploads';
import { embeddedServices, serveApi } from '../support/lab';
import { afterTests, scratchFolder } from '../support/scratch';
import { FIXTURES } from './story';
import { day, KEPT, resultXml } from './variants-story';

async function openMigrated() {
  const folder = scratchFolder();
  execFileSync('tar', ['-xzf', join(FIXTURES, '../format-1-variants.tar.gz'), '-C', folder]);
  const before = JSON.parse(readFileSync(join(folder, 'answers.json'), 'utf8'));
  const services = embeddedServices({ VTS_KEEP_LOCAL_DAYS: '36500' }, join(folder, 'data'));
  await migrateFolder(services, services.folder, { say: () => {} });
  afterTests(services.topic.subscribe(createIngest(services), services.log));
  const lab = await serveApi(services);
  const oldIds = new Set(before['/notifications'].items.map(({ id }) => id));
  return {
    ...lab,
    before,
    broken: (module) => lab.list(`/tests/${module}/breakages`),
    /** What has been told since the migration began, but for the run that waited. */
    async news() {
      await lab.runAlerts();
      const all = await lab.list('/notifications');
      return all.filter(({ id, module, kind }) => !oldIds.has(id) && module !== 'Waiting' && kind !== 'quiet');
    },
  };
}

it('moves breakages into their new variants and order, and tells only of the run that waited', async () => {
  const lab = await openMigrated();
  const marks = { suite: 'CTS', brand: 'example', keys: 'test-keys' };
  for (const module of ['Told', 'Known', 'Partly']) {
    const { items } = lab.before[`/tests/${module}/breakages`];
    // Format 1 made one cluster of a module's failures without a message. They now go by their class.
    const cluster = clusterIdOf(module, { reason: '', site: 'C' });
    expect(await lab.broken(module)).toMatchObject([{ ...items[0], ...marks, cluster }]);
  }
  expect(await lab.broken('Known')).toMatchObject([{ knownIssue: { note: 'known' } }]);
  expect(await lab.broken('Partly')).toMatchObject([{ lastPassedBuild: '11', firstFailedBuild: '12' }]);
  expect(lab.before['/tests/Suites/breakages'].items).toEqual([]);
  expect(await lab.broken('Suites')).toMatchObject([{ qualifier: 'CTS', firstFailedBuild: '41' }]);
  expect(await lab.broken('Versions')).toMatchObject([{ lastPassedBuild: '02.00.04.1' }]);
  expect(await lab.news()).toEqual([]);
  expect(await lab.list('/notifications', { module: 'Waiting' })).toMatchObject([{ brokenTotal: 1 }]);
});

it('indexes the modules for search before any job has run', async () => {
  const lab = await openMigrated();
  expect(await lab.list('/search', { q: 'told', kind: 'module' })).toMatchObject([{ module: 'Told' }]);
  expect(await lab.list('/search', { q: '#a' })).toContainEqual({ kind: 'case', module: 'Told', name: 'C#a' });
});

it('carries on what was told, through files that are sent again and through later builds', async () => {
  const lab = await openMigrated();
  for (const xml of KEPT) await lab.upload(xml, { fileName: 'again.xml' });
  await lab.upload(resultXml('Told', 'fail', '23'));
  await lab.upload(resultXml('Known', 'fail', '33'));
  expect(await lab.news()).toEqual([]);
  expect(await lab.list('/tests/Told/runs')).toHaveLength(3);
  await lab.upload(resultXml('Told', 'pass', '24'));
  expect(await lab.news()).toMatchObject([{ module: 'Told', fixedTotal: 1 }]);
});

it('gives state whose runs have expired to the variant of the next run', async () => {
  const lab = await openMigrated();
  expect(await lab.list('/tests/Gone/runs')).toEqual([]);
  await lab.upload(resultXml('Gone', 'fail', '3'));
  expect(await lab.news()).toEqual([]);
  await lab.upload(resultXml('Gone', 'pass', '4', { suite: 'GTS' }));
  expect(await lab.news()).toEqual([]);
  expect(await lab.broken('Gone')).toMatchObject([{ suite: 'CTS', lastPassedBuild: '1', firstFailedBuild: '2' }]);
});

it('keeps the IDs of series and plan runs, also for a retry that comes afterwards', async () => {
  const lab = await openMigrated();
  const [{ id }] = lab.before['/tests/Told/performance'].items;
  await lab.upload(resultXml('Told', 'fail', '23'));
  await lab.runAlerts();
  expect(await lab.list('/tests/Told/performance')).toMatchObject([{ id, suite: 'CTS' }]);
  expect((await lab.get(`/tests/Told/performance/${id}`)).builds).toHaveLength(3);
  expect((await lab.list('/tests/Suites/performance')).map(({ qualifier }) => qualifier).sort()).toEqual([
    'CTS',
    'GTS',
  ]);

  const planRun = lab.before['/plan-runs'].items.find(({ build }) => build === '22');
  await lab.upload(resultXml('Told', 'pass', '22', { start: day(30), history: [Date.parse(planRun.startedAt)] }));
  expect(await lab.list('/plan-runs', { build: '22' })).toMatchObject([
    { id: planRun.id, attemptCount: 2, failCount: 0, modulesTotal: 1, brand: 'example' },
  ]);
});
