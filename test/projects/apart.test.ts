import { existsSync } from 'node:fs';
import { allRoutes } from '../../functions/api';
import { getProject } from '../../shared/features/projects';
import { Role } from '../../shared/model/caller';
import { projectFolder } from '../../shared/platform/embedded/data-folder';
import { clientOf } from '../../testing/client';
import { bearer, signIn, tokenFor } from '../access/calls';
import { startReceiver } from '../notifications/support';
import { tradefedXml } from '../support/tradefed';
import { PLATFORMS, startCompany, watching } from './support';

const DAY_MS = 24 * 3600_000;
const endpoints = allRoutes().map(({ endpoint }) => endpoint);

/** Both projects have the same module and builds, so whatever is keyed by those alone would cross. */
async function fill(project, word, webhookUrl) {
  for (const [build, result] of [
    ['1', 'pass'],
    ['2', 'fail'],
  ]) {
    await project.upload(tradefedXml({ build, modules: [{ name: 'Camera', cases: { [word]: result } }] }), {
      fileName: word,
    });
  }
  await project.runAlerts();
  await project.call('POST', '/webhooks', {
    type: 'slack',
    name: word,
    url: webhookUrl,
    enabled: false,
  });
  await project.call('PUT', '/roles', { who: `${word}@example.com`, role: 'viewer' });
  await project.call('PUT', '/project-settings', { mailTo: [`${word}@example.com`] });
  await project.newToken('viewer', { name: word, email: `${word}@example.com` });
}

/** Every route, with the IDs that the project's own lists give. One that needs others is called with a made-up one. */
async function callsInto(project) {
  const values = {
    module: 'Camera',
    build: '2',
    base: 'build:1',
    head: 'build:2',
    q: 'secre',
    name: 'b',
    confirm: 'b',
  };
  const calls = [];
  for (const { method, path, query, body } of endpoints) {
    let filled = '';
    for (const segment of path.split('/').slice(1)) {
      const first = () =>
        project.get(filled.replace('/api/v1', '')).then(
          (list) => list.items?.[0]?.id,
          () => undefined,
        );
      filled += `/${segment.startsWith(':') ? (values[segment.slice(1)] ?? (await first()) ?? 'x') : segment}`;
    }
    const required = Object.keys(query?.shape ?? {}).filter((name) => query.shape[name].safeParse(undefined).error);
    const search = new URLSearchParams(required.map((name) => [name, values[name] ?? 'x']));
    calls.push({ method: method.toUpperCase(), path: `${filled}?${search}`, body: body && '{}' });
  }
  return calls;
}

async function walk(base, calls, headers) {
  const answers = [];
  for (const { method, path, body } of calls) {
    const response = await fetch(base + path, { method, body, headers, redirect: 'manual' });
    answers.push({ call: `${method} ${path}`, status: response.status, text: await response.text() });
  }
  return answers;
}

const telling = (answers) => answers.filter(({ text }) => text.includes('secret-of-b')).map(({ call }) => call);

describe.each(Object.keys(PLATFORMS))('projects on %s', (platform) => {
  const storage = [];
  let lab, a, b, calls;
  beforeAll(async () => {
    const { url } = await startReceiver();
    const environment = { VTS_INTERNAL_HOSTS: new URL(url).host };
    lab = await startCompany({ environment, adapt: watching(storage) }, PLATFORMS[platform]);
    [a, b] = [await lab.addProject('a'), await lab.addProject('b')];
    await Promise.all([fill(a, 'open-of-a', url), fill(b, 'secret-of-b', url)]);
    calls = await callsInto(b);
  });

  it('show their own people what they hold, which the other tests look for', async () => {
    const reads = calls.filter(({ method }) => method === 'GET');
    expect(telling(await walk(b.url, reads, bearer(lab.token))).length).toBeGreaterThan(10);
    expect(await lab.admin.list('/tests')).toEqual([]);
  });

  it.each([...Role.options, 'nobody', 'an uploader of default'])(
    'give nothing of B to %s, by any route',
    async (who) => {
      const isOfA = Role.options.includes(who);
      const { token } = isOfA ? await a.newToken(who) : await tokenFor(lab, 'uploader');
      const headers = who === 'nobody' ? {} : bearer(token);

      const inB = await walk(b.url, calls, headers);
      expect(inB.filter(({ status }, at) => status !== 401 && endpoints[at].role !== 'anyone')).toEqual([]);
      expect(telling(inB)).toEqual([]);
      if (['administrator', 'nobody'].includes(who)) {
        const nowhere = await walk(`${lab.url}/p/c`, calls, headers);
        expect(JSON.stringify(inB)).toBe(JSON.stringify(nowhere).replaceAll('/p/c', '/p/b'));
      }
      if (who === 'nobody') return;

      storage.length = 0;
      const atHome = await walk(isOfA ? a.url : lab.url, calls, headers);
      expect(telling(atHome)).toEqual([]);
      expect(atHome.filter(({ status }) => status === 401 || status >= 500)).toEqual([]);
      expect(storage.filter(({ project }) => project === 'b')).toEqual([]);
    },
  );

  it("keep a token's session to its project, whatever the cookie is called", async () => {
    const { cookie } = await signIn(a, (await a.newToken('administrator')).token);
    expect(await clientOf(a.url, { cookie }).list('/projects')).toEqual([{ name: 'a', path: '/p/a' }]);
    for (const [url, name] of [
      [b.url, 'session_b'],
      [b.url, 'session'],
      [lab.url, 'session'],
    ]) {
      await expect(clientOf(url, { cookie: cookie.replace('session_a', name) }).list('/tests')).rejects.toThrow('401');
    }
  });

  it("are run by the lab's administrators alone", async () => {
    expect((await lab.admin.list('/projects')).map(({ path }) => path)).toEqual(['', '/p/a', '/p/b']);
    await expect(a.call('POST', '/projects', { name: 'b' })).rejects.toThrow('403');
    await expect(a.call('DELETE', '/projects/a?confirm=a')).rejects.toThrow('403');
    for (const name of ['a', 'default'])
      await expect(lab.admin.call('POST', '/projects', { name })).rejects.toThrow('409');
    await expect(lab.admin.call('POST', '/projects', { name: '../x' })).rejects.toThrow('400');
    await expect(clientOf(`${lab.url}/p/c`, bearer(lab.token)).list('/tests')).rejects.toThrow(
      '404 There is no project',
    );
  });

  it('are deleted by name, with all that they held and whatever was still on its way', async () => {
    const { id } = await getProject(lab.services.entities, 'b');
    async function leftOver() {
      if (lab.services.folder) return existsSync(projectFolder(lab.services.folder, id)) ? ['folder'] : [];
      const { entities, objects } = lab.services.spaces.open(id);
      const left = await entities.kinds();
      for await (const { name } of objects.list('')) left.push(name);
      return left;
    }
    await expect(lab.admin.call('DELETE', '/projects/b?confirm=a')).rejects.toThrow('400');
    expect(await leftOver()).not.toEqual([]);
    await lab.admin.call('DELETE', '/projects/b?confirm=b');
    expect(await leftOver()).toEqual([]);

    const again = await lab.addProject('b');
    expect(await again.list('/uploads')).toEqual([]);
    await expect(b.list('/tests')).rejects.toThrow('401');

    await lab.admin.runAlerts();
    await lab.services.spaces.open(id).objects.put('late/file', Buffer.from('x'));
    lab.clock.offset += DAY_MS;
    await lab.admin.runAlerts();
    expect(await leftOver()).toEqual([]);
    expect(await lab.services.entities.queryKeys({ kind: 'Project', limit: 9 })).toEqual([
      ['Project', 'a'],
      ['Project', 'b'],
    ]);
    expect(await a.list('/tests')).toHaveLength(1);
  });
});
