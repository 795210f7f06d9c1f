import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { migrateFolder } from '../../cli/migrate';
import { embeddedServices, serveApi } from '../support/lab';
import { scratchFolder } from '../support/scratch';
import { FIXTURES } from './story';
import { SECRET } from './unstored-story';

let lab;
beforeAll(async () => {
  const folder = scratchFolder();
  execFileSync('tar', ['-xzf', join(FIXTURES, '../format-1-unstored.tar.gz'), '-C', folder]);
  const services = embeddedServices({}, join(folder, 'data'));
  await migrateFolder(services, services.folder, { say: () => {} });
  lab = await serveApi(services);
});

it('masks every copy that format 1 made of failure text', async () => {
  const paths = ['/notifications', '/clusters', '/triage', '/known-issues', '/search?q=network'];
  for (const module of ['Gone', 'Told', 'Known']) paths.push(`/tests/${module}/breakages`);
  for (const module of ['GoneFault', 'Fault', 'WaitingFault']) paths.push(`/tests/${module}/variants`);
  const [{ id }] = await lab.list('/plan-runs', { build: '5' });
  paths.push('/tests/Fault/runs', `/plan-runs/${id}/modules`, '/readiness?product=ibis&build=5');
  for (const path of paths) {
    const answer = JSON.stringify(await lab.call('GET', path));
    expect([path, answer.includes(SECRET), answer.includes('[removed]')]).toEqual([path, false, true]);
  }
});

it('lets a known issue that quoted a secret go on covering its failure', async () => {
  expect(await lab.list('/tests/Known/breakages')).toMatchObject([
    { lastFailedBuild: '6', knownIssue: { note: 'known' } },
  ]);
  expect(await lab.list('/notifications', { module: 'Known' })).toEqual([]);
});

it('calls no build green whose command asked for less than the plan, or is lost', async () => {
  expect((await lab.get('/green-builds')).items).toContainEqual(
    expect.objectContaining({ product: 'heron', build: '11' }),
  );
  for (const build of ['12', '13', '14', '15']) {
    const { summary } = await lab.get('/readiness', { product: 'heron', build });
    expect([build, summary]).toEqual([build, 'Blocked: VTS has run only in part']);
  }
  expect(await lab.get('/readiness', { product: 'heron', build: '11' })).toMatchObject({ securityPatch: '2026-03-05' });
});
