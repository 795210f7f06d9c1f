// A large side is read through its plan runs' copies, and finds its base in bulk. One module at a time does neither.
import { mix } from '../../testing/inputs/cases';
import { countingReads, DAY_MS, HOUR_MS, junitOf, resultOf, START_MS } from '../plans/inputs';
import { startLab } from '../support/lab';
import { sized } from '../support/size';

const range = (count) => [...Array(count).keys()];
const MODULES = range(16).map((at) => `M${at}`);

/** Uploads four builds with retries, late starts, lost and unfinished modules, stray runs and deletions. */
async function play(lab, seed) {
  let draws = 0;
  const chance = (share) => mix(seed, draws++) / 2 ** 32 < share;
  const moduleOf = (name) => {
    const cases = { a: chance(0.1) ? 'fail' : 'pass', b: name === 'M0' ? 'fail' : 'pass' };
    return [name, { cases: chance(0.03) ? { ...cases, c: 'pass' } : cases, done: !chance(0.03) }];
  };
  const uploads = [];
  for (const build of ['1', '3', '2', '10', 'P5']) {
    const first = START_MS + (build === 'P5' ? 4.5 : uploads.length / 1.5) * DAY_MS;
    const starts = range(3).map((attempt) => first + attempt * HOUR_MS);
    for (const attempt of chance(0.3) ? [2, 0, 1] : [0, 1, 2]) {
      const modules = Object.fromEntries(MODULES.filter(() => !chance(0.03)).map(moduleOf));
      const options = { build, start: starts[attempt], history: starts.slice(0, attempt) };
      uploads.push(await lab.upload(resultOf(modules, options)));
    }
    await lab.upload(resultOf({ M1: { a: 'fail' } }, { build, start: first + HOUR_MS / 2, command: 'vts -m M1' }));
  }
  await lab.call('DELETE', `/uploads/${uploads[3 + (seed % 9)].id}`);
  return uploads.at(-4).id;
}

it.each(sized([1], [1, 2]))('gives a whole build the answers of its modules, with the seed %i', async (seed) => {
  const lab = await startLab();
  const upload = await play(lab, seed);
  await lab.runAlerts();
  const queries = [
    { base: 'build:3', head: 'build:10' },
    ...['build:10', 'build:3', 'build:P5'].map((head) => ({ base: 'latest', head })),
    { base: 'latest', head: `upload:${upload}` },
  ];
  for (const query of queries) {
    const { items } = await lab.get('/compare', query);
    const ofModule = async (module) =>
      (await lab.get('/compare', { ...query, module }).catch(() => ({ items: [] }))).items;
    const expected = (await Promise.all(MODULES.map(ofModule))).flat();
    const inHead = (list) => Object.fromEntries(list.filter(({ head }) => head).map((item) => [item.module, item]));
    expect(expected.length).toBeGreaterThan(1);
    expect(inHead(items)).toEqual(inHead(expected));
  }
});

it('gates a retried build in as many calls for 40 modules as for 20', async () => {
  const calls = [];
  for (const count of [20, 40]) {
    const reads = countingReads();
    const lab = await startLab({ adapt: reads.adapt });
    const modules = Object.fromEntries(range(count).map((at) => [`M${at}`, { a: 'pass' }]));
    for (const build of [1, 2]) {
      const start = START_MS + build * DAY_MS;
      await lab.upload(resultOf(modules, { build, start }));
      await lab.upload(resultOf(modules, { build, start: start + HOUR_MS, history: [start] }));
    }
    const gate = async () =>
      expect(await lab.get('/gate', { head: 'build:2' })).toMatchObject({ passed: true, baseBuilds: { items: ['1'] } });
    calls.push((await reads.during(gate)).calls);
    expect(await reads.during(() => lab.get('/plan-runs'))).toEqual({ calls: 1, entities: 2 });
  }
  expect(calls[1]).toBe(calls[0]);
});

it('counts the uploads that wait unmerged in a large plan run, until the job merges them', async () => {
  const reads = countingReads();
  const lab = await startLab({ adapt: reads.adapt });
  const send = (module, word) => lab.upload(junitOf([['a', word]]), { module, plan: 'unit', build: '1' });
  for (const at of range(16)) await send(`M${at}`, 'pass');
  await send('Last', 'fail');
  const [{ document }] = await lab.services.entities.query({ kind: 'PlanRun', limit: 1 });
  expect(document.unmerged.blocks).toHaveLength(1);
  const expectAll = async () =>
    expect(await lab.list('/plan-runs')).toMatchObject([{ state: 'failed', modulesDone: 17, failCount: 1 }]);
  await expectAll();

  lab.clock.offset += 60_000;
  await lab.runAlerts();
  expect(await reads.during(expectAll)).toEqual({ calls: 1, entities: 1 });
});
