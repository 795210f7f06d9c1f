import { kindOf } from '../../shared/platform/entities';
import { DAY_MS } from '../../testing/inputs/cases';
import { startLab } from '../support/lab';
import { tradefedXml } from '../support/tradefed';
import { labOver, openCloud } from '../upkeep/support';

const CAMERA = { name: 'CtsCamera', cases: { testZoomRatio: ['fail', 'Lens is STUCK at 2x'], testFlash: 'pass' } };
const AUDIO = { name: 'CtsAudio', cases: { testZoomedOut: 'pass', größe: 'pass' } };

/** `touched` gets the key of each entity that is read by key or written. */
async function openLab(environment = {}) {
  const touched = [];
  const noting = (store) => ({
    get: (keys) => (touched.push(...keys), store.get(keys)),
    put: (list) => (touched.push(...list.map(({ key }) => key)), store.put(list)),
    insert: (added) => (touched.push(...[added].flat().map(({ key }) => key)), store.insert(added)),
    delete: (keys) => store.delete(keys),
  });
  const adapt = (services) => {
    const { entities } = services;
    const transact = (work) => entities.transact((transaction) => work(noting(transaction)));
    const watched = { ...noting(entities), transact };
    return {
      ...services,
      entities: new Proxy(entities, { get: (_, name) => watched[name] ?? entities[name].bind(entities) }),
    };
  };
  const lab = await startLab({ environment, adapt });
  return {
    ...lab,
    touched,
    async add(modules, options = {}, query = {}) {
      const upload = await lab.upload(tradefedXml({ modules, ...options }), query);
      await lab.runAlerts();
      return upload;
    },
    find: async (q, query = {}) =>
      (await lab.get('/search', { q, ...query })).items.map(({ kind, name }) => `${kind} ${name}`),
  };
}

it('finds modules, builds, serials, failures and cases by any part, in any letter case, once for all variants', async () => {
  const lab = await openLab();
  for (const product of ['heron', 'wren']) await lab.add([CAMERA, AUDIO], { build: '7031', product });
  expect(await lab.get('/search', { q: 'stuck LENS' })).toEqual({
    items: [{ kind: 'failure', module: 'CtsCamera', name: 'C#testZoomRatio', message: 'Lens is STUCK at 2x' }],
  });
  expect(await lab.list('/search', { q: 'amer' })).toEqual([
    { kind: 'module', module: 'CtsCamera', name: 'CtsCamera' },
  ]);
  expect(await lab.find('stzoom')).toEqual(['case C#testZoomedOut', 'case C#testZoomRatio']);
  expect(await lab.find('camera zoom')).toEqual(['case C#testZoomRatio']);
  expect(await lab.find('Ö')).toEqual(['case C#größe']);
  expect(await lab.find('au', { kind: 'module' })).toEqual(['module CtsAudio']);
  expect((await lab.list('/search', { q: '703' })).map(({ product }) => product).sort()).toEqual(['heron', 'wren']);
  expect(await lab.find('erial1')).toEqual(['device SERIAL1']);
  // The last runs from the end of one name into the start of the next.
  for (const q of ['', ' ', '"lens stuck"', '.*', 'flashC#']) expect(await lab.find(q)).toEqual([]);
  await expect(lab.find('zoom', { cursor: 'nonsense' })).rejects.toMatchObject({ status: 400 });
});

it('follows fixes and deletions', async () => {
  const lab = await openLab();
  const first = await lab.add([CAMERA], { build: '7031' });
  const second = await lab.add([{ ...CAMERA, cases: { testZoomRatio: 'pass', testNew: 'pass' } }], { build: '7032' });
  expect([await lab.find('stuck'), await lab.find('testnew')]).toEqual([[], ['case C#testNew']]);
  await lab.call('DELETE', `/uploads/${second.id}`);
  await lab.runAlerts();
  expect([await lab.find('stuck'), await lab.find('testnew')]).toEqual([['failure C#testZoomRatio'], []]);
  await lab.call('DELETE', `/uploads/${first.id}`);
  await lab.runAlerts();
  for (const q of ['camera', 'zoom', 'stuck', '703', 'serial1']) expect(await lab.find(q)).toEqual([]);
});

it('finds what only a presubmit run has, until that expires', async () => {
  const lab = await openLab({ VTS_KEEP_PRESUBMIT_DAYS: '1' });
  await lab.add([AUDIO], { build: 'P55' }, { type: 'presubmit' });
  expect(await lab.find('zoom')).toEqual(['case C#testZoomedOut']);
  lab.clock.offset = 3 * DAY_MS;
  await lab.runAlerts();
  await lab.runAlerts();
  for (const q of ['audio', 'zoom', 'P55', 'serial1']) expect(await lab.find(q)).toEqual([]);
});

it('pages through every kind, and through the blocks of a large module, without a gap or a repeat', async () => {
  const lab = await openLab();
  const methods = Array.from({ length: 5000 }, (_, at) => `${'long'.repeat(200)}${at % 100 ? '' : 'Rare'}${at}`);
  const cases = Object.fromEntries(methods.map((method) => [method, 'pass']));
  await lab.add([{ name: 'Large', cases }, ...[...'abcdefghi'].map((end) => ({ ...AUDIO, name: `Rare${end}` }))]);
  const expected = methods.filter((method) => method.includes('Rare')).map((method) => `C#${method}`);
  for (const limit of [7, 1000]) {
    const names = (await lab.list('/search', { q: 'rare', limit })).map(({ name }) => name).sort();
    expect(names).toEqual([...expected.sort(), ...[...'abcdefghi'].map((end) => `Rare${end}`)]);
  }
});

it('indexes names once, and opens only the blocks that can match', async () => {
  const lab = await openLab();
  const modules = Array.from({ length: 60 }, (_, at) => ({ name: `M${at}`, cases: { [`only${at}Here`]: 'pass' } }));
  modules.push(CAMERA);
  await lab.add(modules);
  lab.touched.length = 0;
  expect(await lab.find('only37here')).toEqual(['case C#only37Here']);
  expect(lab.touched.map(kindOf).filter((kind) => kind === 'TestCaseRun')).toHaveLength(1);
  expect(lab.touched.length).toBeLessThan(15);

  lab.touched.length = 0;
  await lab.add(modules, { build: '2' });
  expect(lab.touched.map(kindOf)).toContain('Test');
  expect(
    lab.touched.filter((key) => kindOf(key) === 'SearchIndex' || (kindOf(key) === 'Change' && key[0] === 'Test')),
  ).toEqual([]);
});

it('finds every kind on Datastore', async () => {
  const lab = await labOver((await openCloud()).services);
  await lab.upload(tradefedXml({ modules: [CAMERA], build: '7021' }));
  await lab.runAlerts();
  for (const [kind, q] of Object.entries({
    module: 'amer',
    build: '702',
    device: 'rial',
    failure: 'stuck',
    case: 'flash',
  }))
    expect(await lab.list('/search', { q })).toMatchObject([{ kind }]);
});
