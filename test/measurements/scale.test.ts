import { writeDigests } from '../../shared/features/measurements/step';
import { kindOf } from '../../shared/platform/entities';
import { startCloud } from '../../testing/stand-ins';
import { startLab } from '../support/lab';
import { afterTests } from '../support/scratch';
import { sized } from '../support/size';
import { file, MODULE, point, post, range, report } from './reports';

async function cloud(legacy) {
  const started = await startCloud({ legacy });
  afterTests(started.stop);
  return started;
}

/** Notes the kind of every entity that a get or a query loads. */
function watch(entities, loaded) {
  return new Proxy(entities, {
    get:
      (target, method) =>
      async (...parameters) => {
        const answer = await target[method](...parameters);
        if (method === 'get' || method === 'query')
          loaded.push(...answer.filter(Boolean).map(({ key }) => kindOf(key)));
        return answer;
      },
  });
}

it.each([
  ['SQLite', async (services) => services.entities],
  ['Datastore in entity-group mode', async () => (await cloud(true)).services.entities],
])('takes many files, one of 200,000 lines and many values whole on %s, and reads each alone', async (_, open) => {
  const [fileCount, valueCount] = sized([1000, 150_000], [10_000, 1_000_000]);
  const lines = 200_000 + 2 * (fileCount - 1);
  const loaded = [];
  const lab = await startLab({
    adapt: async (services) => ({ ...services, entities: watch(await open(services), loaded) }),
  });
  const values = range(1, valueCount).map((at) => (at * 7919) % 1_000_003);
  const counts = range(1, 200_000).map((line) => line % 1000);
  const files = [
    file('huge.c', counts),
    ...range(1, fileCount - 1).map((at) => file(`src/${at % 100}/${at}.c`, [at, -1, 0])),
  ];
  const { path } = await post(lab, { files, points: [point({ values }), point({ name: 'other', values: [1] })] });
  await lab.runAlerts();
  expect((await lab.get(`${path}/coverage`)).totals).toEqual({ files: fileCount, lines, covered: 199_799 + fileCount });
  const [series] = await lab.list(`${MODULE}/performance`);

  async function read(route, query, kinds) {
    loaded.length = 0;
    const answer = await lab.get(route, query);
    expect(new Set(loaded)).toEqual(new Set(kinds));
    expect(loaded.filter((kind) => kind !== 'Block')).toHaveLength(kinds.filter((kind) => kind !== 'Block').length);
    return answer;
  }
  const fileOf = (name, kinds) =>
    read(`${path}/coverage/file`, { path: `platform/light/${name}` }, ['TestRun', 'Coverage', ...kinds]);
  expect((await fileOf('src/7/107.c', [])).hits).toEqual([107, 0]);
  expect((await fileOf('huge.c', ['Block'])).hits.join()).toBe(counts.join());
  const pointPath = `${path}/profiling/${series.pointId}`;
  expect((await read(pointPath, {}, ['TestRun', 'ProfilingPointRun', 'Block'])).spread.count).toBe(valueCount);

  let [stored, cursor] = [[], ''];
  while (cursor !== undefined) {
    const page = await lab.get(`${pointPath}/values`, { cursor });
    [stored, cursor] = [stored.concat(page.values), page.nextCursor];
  }
  expect(stored.join()).toBe(values.join());
  const lcov = await (await lab.request(`${path}/coverage/lcov`)).text();
  expect([lcov.match(/^SF:/gm).length, lcov.match(/^DA:/gm).length]).toEqual([fileCount, lines]);
});

it('follows each of thousands of labels, but a point with a label for every value as one series', async () => {
  const lab = await startLab();
  const labeled = (name, count) => point({ name, values: range(1, count), labels: range(1, count).map(String) });
  await lab.postReport(report({ points: [labeled('a', 1000), labeled('b', 1000), labeled('trace', 50_000)] }));
  await lab.runAlerts();
  const series = await lab.list(`${MODULE}/performance`);
  expect(series.map(({ latest }) => latest.median)).toEqual([...range(1, 1000), ...range(1, 1000), 25_000.5]);
});

it('costs one Datastore call when no digest is due', async () => {
  const { services, datastore } = await cloud(false);
  datastore.takeUsage();
  expect(await writeDigests(services, Infinity)).toBe(0);
  expect(datastore.takeUsage().calls).toBe(1);
});
