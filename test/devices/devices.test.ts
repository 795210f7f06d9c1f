import { sessionsBetween } from '../../shared/features/devices';
import { createServices } from '../../shared/storage/services';
import { zipOf } from '../formats/files';
import { startLab } from '../support/lab';
import { MODULE, nameOf, resultXml } from './support';

const SCAN = nameOf('testScan');
const range = (count) => [...Array(count).keys()];
const suspectsOf = async (lab) =>
  (await lab.list('/devices')).flatMap(({ serial, suspect }) => (suspect ? serial : []));
const faultsTold = (lab) => lab.list('/notifications', { kind: 'lab-fault' });
const stateOf = async (lab) => (await lab.list(`/tests/${MODULE}/case-states`, { name: SCAN }))[0];

/** Three devices take the builds in turn, and the last is bad. */
async function sendInTurn(lab, builds, failing = (serial) => (serial === 'BAD' ? ['testScan'] : [])) {
  const uploads = [];
  for (const build of builds) {
    const serial = ['ONE', 'TWO', 'BAD'][build % 3];
    uploads.push(await lab.upload(resultXml({ serial, build, failing: failing(serial) })));
  }
  await lab.runAlerts();
  return uploads;
}

it('finds a bad device, tells of it once, and keeps its failures out of the flake rate until it is mended', async () => {
  const lab = await startLab();
  await sendInTurn(lab, range(7));
  expect(await suspectsOf(lab)).toEqual([]);
  expect(await stateOf(lab)).toMatchObject({ flaky: true, flakes: 2 });

  await sendInTurn(lab, range(15).slice(7));
  await sendInTurn(lab, [15, 16, 17]);
  expect(await suspectsOf(lab)).toEqual(['BAD']);
  expect(await lab.list('/device-faults', { module: MODULE, name: SCAN })).toMatchObject([
    { serial: 'BAD', failed: 6, runs: 6, failedElsewhere: 0, runsElsewhere: 12 },
  ]);
  expect(await stateOf(lab)).toMatchObject({ status: 'broken', flaky: false, flakes: 0, breakage: { labFault: true } });
  expect((await faultsTold(lab)).map(({ reason }) => reason)).toEqual([
    `Device BAD is suspect: ${SCAN} fails on this device in 5 of 5 runs, and in 0 of 10 elsewhere.`,
  ]);
  expect(await lab.list(`/tests/${MODULE}/runs`, { serial: 'BAD' })).toHaveLength(6);

  await sendInTurn(lab, range(27).slice(18), () => []);
  expect(await suspectsOf(lab)).toEqual([]);
  expect(await stateOf(lab)).toMatchObject({ status: 'passing', flakes: 0 });
});

it("finds it when its siblings' passes arrive last, and takes all back when they are deleted", async () => {
  const lab = await startLab();
  await sendInTurn(lab, [2, 5, 8, 11, 14]);
  const good = await sendInTurn(lab, [0, 1, 3, 4, 6, 7, 9, 10, 12, 13]);
  expect(await suspectsOf(lab)).toEqual(['BAD']);

  for (const { id } of good) await lab.call('DELETE', `/uploads/${id}`);
  await lab.runAlerts();
  expect(await lab.list('/devices')).toMatchObject([{ serial: 'BAD', suspect: false, runs: 5 }]);
  expect((await stateOf(lab)).breakage).toMatchObject({ labFault: false, failedBuilds: 5 });
  expect(await faultsTold(lab)).toEqual([]);
});

it('blames no device of a sharded run', async () => {
  const lab = await startLab();
  for (const build of range(12)) {
    const failing = build % 2 ? ['testScan'] : [];
    await lab.upload(resultXml({ serial: build % 2 ? 'THREE,FOUR' : 'ONE', build, failing }));
  }
  await lab.runAlerts();
  expect(await lab.list('/devices')).toMatchObject(
    ['FOUR', 'ONE', 'THREE'].map((serial) => ({ serial, suspect: false })),
  );
});

it("takes a sharded run's device from its host log", async () => {
  const lab = await startLab();
  for (const build of range(12)) {
    const [serial, failing] = build % 2 ? ['BAD', ['testScan']] : ['ONE', []];
    const stamp = `2026.03.01_00.00.${10 + build}`;
    const lines = [
      `I/ITestSuite: ${serial} running 1 modules: [arm64-v8a ${MODULE}]`,
      `D/ModuleDefinition: Running module arm64-v8a ${MODULE}`,
      `I/ModuleListener: [1/3] ${serial} ${SCAN} ${build % 2 ? 'FAILURE: No network' : 'PASSED'}`,
    ];
    const files = {
      [`results/${stamp}/test_result.xml`]: resultXml({ serial: 'ONE,BAD', build, failing }),
      [`logs/${stamp}/inv_1/host_log_1.txt`]: lines.map((line) => `03-01 10:00:00 ${line}\n`).join(''),
    };
    await lab.upload(await zipOf(files));
  }
  await lab.runAlerts();
  expect(await suspectsOf(lab)).toEqual(['BAD']);
});

it('counts runs, hours and lost devices once, however often a file comes', async () => {
  const lab = await startLab();
  const lost = { failing: ['testScan'], message: 'DeviceNotAvailableException: Could not find device A10.' };
  const first = resultXml({ serial: 'A1,A10', build: 1, ...lost });
  await lab.upload(first);
  await lab.upload(`${first}\n`);
  await lab.upload(resultXml({ serial: 'A1', build: 1, slot: 2, retryOf: 1, host: 'host-2' }));
  await lab.runAlerts();
  expect(await lab.list('/devices')).toMatchObject([
    { serial: 'A1', runs: 2, hours: 2, lostCount: 0, host: 'host-2', lastUsedAt: '2026-03-01T04:00:00.000Z' },
    { serial: 'A10', runs: 1, hours: 1, lostCount: 1, product: 'heron' },
  ]);
  expect(await lab.list('/hosts')).toMatchObject([
    { host: 'host-1', deviceCount: 2, runs: 1, hours: 1, lostCount: 1 },
    { host: 'host-2', deviceCount: 1, lostCount: 0 },
  ]);
  const week = { from: '2026-03-01T03:00:00Z', to: '2026-03-08T03:00:00Z' };
  expect(await sessionsBetween(createServices(lab.services).entities, week)).toMatchObject([{ isRetry: true }]);
});
