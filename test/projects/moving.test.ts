import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { exportLab, importLab } from '../../cli/transfer/cloud';
import { copyDataFolder } from '../../cli/transfer/folders';
import { exportProject, importProject } from '../../cli/transfer/project';
import { withFormatCheck } from '../../shared/storage/format';
import { clientOf } from '../../testing/client';
import { bearer } from '../access/calls';
import { runCli, serve } from '../support/cli';
import { embeddedServices, serveApi } from '../support/lab';
import { scratchFolder } from '../support/scratch';
import { PLATFORMS, results, startCompany } from './support';

const newFolder = () => join(scratchFolder(), 'copy');
const modulesOf = async (client) => (await client.runAlerts(), (await client.list('/tests')).map(({ name }) => name));
const openCloud = () => PLATFORMS['Google Cloud']({ adapt: withFormatCheck });

let lab, token;
beforeAll(async () => {
  lab = await startCompany();
  const [a, b] = [await lab.addProject('a'), await lab.addProject('b')];
  await lab.admin.call('POST', '/projects', { name: 'unopened' });
  await a.upload(results('OfA'), { build: '1' });
  await b.upload(results('OfB'), { build: '1' });
  await a.call('PUT', '/project-settings', { mailTo: ['a@example.com'] });
  ({ token } = await a.newToken('administrator'));
});

it('keeps every project through a backup, an import to Google Cloud and an export', async () => {
  const [backup, exported, cloud] = [newFolder(), newFolder(), await openCloud()];
  expect(await copyDataFolder(lab.services.folder, backup)).toMatchObject({ uploadCount: 2 });
  await importLab(backup, cloud.cloud.services);
  expect(await exportLab(cloud.cloud.services, exported)).toMatchObject({ uploadCount: 2 });
  for (const { url } of [cloud, await serveApi(embeddedServices({}, exported), true)]) {
    const at = (path) => modulesOf(clientOf(url + path, bearer(lab.token)));
    expect([await at(''), await at('/p/a'), await at('/p/b'), await at('/p/unopened')]).toEqual([
      [],
      ['OfA'],
      ['OfB'],
      [],
    ]);
  }
  await expect(importProject(lab.services, 'all', backup, lab.services.folder)).rejects.toThrow('several projects');
});

it('moves one project, with its tokens and settings, to Google Cloud and back', async () => {
  const [there, back, cloud] = [newFolder(), newFolder(), await openCloud()];
  await exportProject(lab.services, 'a', there, lab.services.folder);
  await importProject(cloud.cloud.services, 'moved', there);
  await exportProject(cloud.cloud.services, 'moved', back);
  await expect(importProject(lab.services, 'b', back, lab.services.folder)).rejects.toThrow('already');
  await importProject(lab.services, 'back', back, lab.services.folder);
  for (const url of [`${cloud.url}/p/moved`, `${lab.url}/p/back`]) {
    const moved = clientOf(url, bearer(token));
    expect(await modulesOf(moved)).toEqual(['OfA']);
    expect(await moved.get('/project-settings')).toMatchObject({ mailTo: ['a@example.com'] });
  }
});

it("takes a released lab's folder into a running server as a project, where the commands work by its URL", async () => {
  const [server, old] = [await serve(), newFolder()];
  cpSync('test/fixtures/data-folders/1/data', old, { recursive: true });
  expect(await runCli(['import', old, '--as', 'old', '--data', server.data])).toMatchObject({ code: 0 });
  expect((await modulesOf(clientOf(`${server.url}/p/old`))).length).toBeGreaterThan(0);
  expect(await modulesOf(server)).toEqual([]);

  await server.call('POST', '/projects', { name: 'new' });
  expect(await runCli(['doctor', '--url', `${server.url}/p/new`])).toMatchObject({ code: 0 });
  expect(await runCli(['rebuild', '--data', server.data])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Project old:'),
  });
});
