import { modulePath } from '../../testing/client';
import { startLab } from '../support/lab';
import { tradefedXml } from '../support/tradefed';

let lab;
const NAMES = ['a/b#c%', '__reserved__', '\\__reserved__', '模块 "x"', '../up', 'é'.repeat(500)];

beforeAll(async () => {
  lab = await startLab();
  for (const build of [3, 1, 4, 2, 5]) {
    const cases = Object.fromEntries([1, 2, 3, 4].map((n) => [`m${n}`, n < build ? ['fail', `boom ${n}`] : 'pass']));
    const xml = tradefedXml({
      modules: [{ name: 'M', cases }],
      build: String(build),
      product: build % 2 ? 'heron' : 'ibis',
      keys: build === 1 || build === 4 ? 'dev-keys' : 'release-keys',
      host: `Host-${build % 3}`,
    });
    await lab.upload(xml, build === 5 ? { type: 'presubmit', branch: 'Main' } : {});
  }
  await lab.upload(tradefedXml({ modules: NAMES.map((name) => ({ name, cases: { [name]: 'pass' } })) }));
});

describe("a module's runs", () => {
  it.each([
    [{}, '54321'],
    [{ product: 'ibis' }, '42'],
    [{ target: 'heron-userdebug', type: 'postsubmit' }, '31'],
    [{ branch: 'Main' }, '5'],
    [{ abi: 'arm64-v8a', host: 'Host-1', testBuild: '900' }, '41'],
    [{ build: '2' }, '2'],
    [{ failCount: '>0' }, '5432'],
    [{ failCount: '0' }, '1'],
    [{ failCount: '>=2', passCount: '>0' }, '43'],
    [{ failCount: '2' }, '3'],
    [{ passCount: '3' }, '2'],
    [{ keys: 'dev-keys', brand: 'example' }, '41'],
    [{ brand: 'absent' }, ''],
    [{ passCount: '<=1' }, '54'],
    [{ passCount: '<0' }, ''],
    [{ from: '2026-01-03', to: '2026-01-05' }, '432'],
    [{ from: '2026-01-03T00:00:00.001Z', to: '2026-01-04T00:00:00Z' }, '3'],
  ])('are listed newest first, a page at a time, under %j', async (filter, builds) => {
    for (const limit of [1, 2, 100]) {
      expect((await lab.list('/tests/M/runs', { ...filter, limit })).map(({ build }) => build).join('')).toBe(builds);
    }
  });

  it.each([
    ['/tests/Absent/runs', {}, /404 .*Absent/],
    ['/tests/M/runs/absent', {}, /404 .*absent/],
    ['/tests/M/runs', { failCount: 'many' }, /400 .*failCount/],
    ['/tests/M/runs', { limit: 1001 }, /400 .*limit/],
    ['/tests/M/runs', { cursor: '***' }, /400 .*cursor/],
    ['/tests/%E0', {}, /400 /],
  ])('refuse %s %j with the cause', (path, query, refusal) => expect(lab.get(path, query)).rejects.toThrow(refusal));
});

describe("a run's cases", () => {
  let path;
  beforeAll(async () => (path = `/tests/M/runs/${(await lab.list('/tests/M/runs', { build: '3' }))[0].id}`));

  it('are filtered by verdict and by words, with their failure text', async () => {
    expect(await lab.list(`${path}/cases`, { verdict: 'failed', limit: 1 })).toMatchObject([
      { name: 'C#m1', message: 'boom 1', trace: 'boom 1\n\tat C' },
      { name: 'C#m2', message: 'boom 2' },
    ]);
    expect(await lab.list(`${path}/cases`, { search: 'M4 c#' })).toMatchObject([{ name: 'C#m4', verdict: 'passed' }]);
  });

  it('are found by name', async () => {
    expect(await lab.get(`${path}/case`, { name: 'C#m2' })).toMatchObject({ verdict: 'failed', message: 'boom 2' });
    await expect(lab.get(`${path}/case`, { name: 'C#m' })).rejects.toThrow(/404/);
  });

  it('have long failure text cut and marked, in pages of at most 4 MB', async () => {
    const cases = Object.fromEntries(
      Array.from({ length: 50 }, (_, n) => [`m${n}`, ['fail', `${n}${'€'.repeat(30_000)}`]]),
    );
    const { runs } = await lab.upload(tradefedXml({ modules: [{ name: 'Long', cases }] }));
    const firstPage = await (await lab.request(`/tests/Long/runs/${runs[0].id}/cases`)).arrayBuffer();
    expect(firstPage.byteLength).toBeLessThan(4_000_100);
    const items = await lab.list(`/tests/Long/runs/${runs[0].id}/cases`);
    expect(items).toHaveLength(50);
    expect(items[0].trace).toMatch(/^0€+\n\[cut at 64 KiB/);
    expect(Buffer.byteLength(items[0].trace)).toBeLessThanOrEqual(65_536);
  });
});

it.each(NAMES)('keeps an awkward name exactly (%#)', async (name) => {
  expect((await lab.list('/tests', { limit: 2 })).filter((test) => test.name === name)).toHaveLength(1);
  const [run] = await lab.list(`${modulePath(name)}/runs`);
  expect(await lab.list(`${modulePath(name)}/runs/${run.id}/cases`)).toMatchObject([{ name: `C#${name}` }]);
});

it('lists favourites by user and by module', async () => {
  await lab.call('PUT', '/favorites/M');
  await lab.call('PUT', `/favorites/${encodeURIComponent(NAMES[0])}`, { muted: true });
  expect(await lab.list('/favorites', { limit: 1 })).toHaveLength(2);
  expect(await lab.list(`${modulePath(NAMES[0])}/subscribers`)).toMatchObject([{ muted: true }]);
  await lab.call('DELETE', '/favorites/M');
  expect(await lab.list('/tests/M/subscribers')).toEqual([]);
  await expect(lab.call('PUT', '/favorites/Absent')).rejects.toThrow(/404/);
});
