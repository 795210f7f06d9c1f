import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { z } from 'zod';
import { allRoutes } from '../../functions/api';
import { tablesOf } from '../../shared/model/report-tables';
import { clientOf, modulePath } from '../../testing/client';
import { afterTests, scratchFolder } from '../support/scratch';

const SENSORS = 'VtsHalSensorsV2_0Target';
const temporary = scratchFolder();

let demo;
let ended;
let lab;
beforeAll(async () => {
  const env = { ...process.env, TMPDIR: temporary, VTS_REQUIRE_SIGN_IN: 'true' };
  demo = spawn(process.execPath, ['--import', 'tsx', 'testing/lab/demo.ts', '--port', '0'], { env });
  ended = once(demo, 'close');
  afterTests(() => (demo.kill(), ended));
  let output = '';
  lab = await new Promise((ready, fail) => {
    demo.stderr.on('data', (text) => {
      const address = /The demo is at (\S+),/.exec((output += text));
      if (address) ready(clientOf(address[1]));
    });
    ended.then(() => fail(new Error(output)));
  });
});

it('shows what broke, and nothing that was fixed, flaky or only in a presubmit', async () => {
  const modules = await lab.list('/tests');
  expect(
    Object.fromEntries(modules.filter((each) => each.failCount).map((each) => [each.name, each.failCount])),
  ).toEqual({
    CtsBluetoothTestCases: 2,
    CtsCameraTestCases: 8,
    CtsDeqpTestCases: 24,
    CtsDisplayTestCases: 2,
    CtsGraphicsTestCases: 5,
    CtsIdentityTestCases: 5,
    CtsLoopbackTestCases: 1,
    CtsMediaDecoderTestCases: 5,
    CtsViewTestCases: 10,
    CtsWifiTestCases: 1,
    VtsAidlKeyMintTargetTest: 2,
    [SENSORS]: 2,
  });
  expect(modules.filter(({ stale }) => stale).map(({ name }) => name)).toEqual(['CtsNfcTestCases']);
});

it('shows a crash that joins three modules, with its log and its screenshot', async () => {
  const { example } = (await lab.list('/clusters')).find(
    ({ reason, moduleCount }) => moduleCount === 3 && reason.includes('SIGABRT'),
  );
  const evidence = await lab.get(`${modulePath(example.module)}/runs/${example.runId}/evidence`, {
    name: example.case,
  });
  expect(evidence).toMatchObject({ crashes: [{ kind: 'native' }], files: [{ type: 'image' }, { type: 'text' }] });
});

it('has trends, and a report with something in every section', async () => {
  expect((await lab.get('/trends')).items.length).toBeGreaterThan(10);
  expect(tablesOf(await lab.get('/report')).flatMap(({ title, rows }) => (rows.length === 0 ? title : []))).toEqual([]);
});

it('has something for triage, plans, favourites and uploads', async () => {
  const clusters = await lab.list('/clusters');
  for (const cluster of [{ moduleCount: 3 }, { labFault: true }, { knownCount: 2 }]) {
    expect(clusters).toContainEqual(expect.objectContaining(cluster));
  }
  const flaky = new Set((await lab.list('/flaky-cases')).map(({ module }) => module));
  expect([...flaky].sort()).toEqual([
    'CtsGeofenceTestCases',
    'CtsTelecomTestCases',
    'CtsWidgetTestCases',
    'CtsWifiTestCases',
    'VtsHalGnssTargetTest',
    'VtsHalThermalTestCases',
  ]);
  expect((await lab.list('/plan-runs')).filter(({ attemptCount }) => attemptCount === 2)).toHaveLength(1);
  expect(await lab.list('/favorites')).toHaveLength(16);
  expect(await lab.list('/uploads', { status: 'rejected' })).toHaveLength(1);
});

it.each([
  ['HwBinderPerformanceTest', 22],
  ['FmqPerformanceTest', -26],
  ['VtsBootTimeTest', 14],
  [SENSORS, 35],
])('finds the step that was planted in %s', async (module, planted) => {
  const changes = (await lab.list(`${modulePath(module)}/performance`)).flatMap((series) => series.changes);
  expect(changes.filter(({ percent }) => Math.abs(percent - planted) < 3)).not.toEqual([]);
});

it('tells of the fall in coverage, and has the source to show it on', async () => {
  const { runId } = (await lab.list('/notifications', { module: SENSORS })).find(({ kind }) => kind === 'coverage');
  const path = 'platform/hardware/interfaces/sensors/2.0/default/Sensors.cpp';
  const { text } = await lab.get(`${modulePath(SENSORS)}/runs/${runId}/coverage/source`, { path });
  expect(text).toContain('Sensors::activate');
});

it('answers every read in just the shape that the API description gives', async () => {
  const first = async (path) => (await lab.get(path)).items[0];
  const [run, base] = (await lab.get(`${modulePath(SENSORS)}/runs`, { target: 'heron-userdebug' })).items;
  const below = `${modulePath(SENSORS)}/runs/${run.id}`;
  const ids = { runs: run.id, tests: SENSORS, profiling: (await first(`${below}/profiling`)).id };
  for (const list of ['/uploads', '/plan-runs', '/clusters', '/known-issues', `${modulePath(SENSORS)}/performance`]) {
    ids[list.split('/').at(-1)] = (await first(list)).id;
  }
  const values = {
    name: (await first(`${below}/cases`)).name,
    path: 'platform/hardware/interfaces/sensors/2.0/default/Sensors.cpp',
    base: base.id,
    product: 'osprey',
    build: '02.00.07',
    head: `plan-run:${ids['plan-runs']}`,
  };

  const checked = [];
  for (const { method, path, query, response } of allRoutes().map(({ endpoint }) => endpoint)) {
    if (method !== 'get' || !(response instanceof z.ZodType)) continue;
    const filled = path.replace('/api/v1', '').replace(/([\w-]+)\/:\w+/g, (_, list) => `${list}/${ids[list]}`);
    const required = Object.entries(values).filter(([name]) => query?.shape[name]?.safeParse(undefined).error);
    const answer = await lab.request(`${filled}?${new URLSearchParams(required)}`);
    expect([path, answer.status]).not.toEqual([path, 500]);
    if (!answer.ok) continue;
    const json = await answer.json();
    // Parsing drops the fields that the schema lacks.
    expect([path, json]).toEqual([path, response.parse(json)]);
    checked.push(path);
  }
  expect(checked.length).toBeGreaterThan(40);
});

it('leaves nothing behind when it is interrupted', async () => {
  const scratch = () => readdirSync(temporary).filter((name) => name.startsWith('vts-demo-'));
  expect(scratch()).toHaveLength(1);
  demo.kill('SIGINT');
  expect(await ended).toEqual([0, null]);
  expect(scratch()).toEqual([]);
  await expect(lab.get('/health')).rejects.toThrow();
});
