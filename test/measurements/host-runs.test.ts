import { encodeMessage } from '../../testing/inputs/protobuf';
import { startLab } from '../support/lab';
import { MODULE, point, post, startOf } from './reports';

const seriesOf = (lab) => lab.list(`${MODULE}/performance`);
const device = (name, build) => ({ 2: name, 11: `${name}-userdebug`, 12: build, 22: `${name}-main`, 51: 'x86' });
function postRun(lab, fields) {
  const run = { 2: 'VtsLight', 4: device('heron', '1'), 5: { 1: '7' }, 11: { 1: 'on', 11: 1 }, 101: startOf(1) };
  return lab.postReport(encodeMessage({ 2: { ...run, ...fields } }).toString('base64'));
}

it('keeps a series, and its labels, through runs that lack them', async () => {
  const lab = await startLab();
  const reported = [[point({ labels: ['a', 'b'], values: [1, 2] })], [point({ labels: ['a'], values: [3] })], []];
  for (const [at, points] of reported.entries()) {
    await post(lab, { build: at + 1, points });
    await lab.runAlerts();
  }
  expect(await seriesOf(lab)).toMatchObject([
    { label: 'a', latest: { build: '2' } },
    { label: 'b', latest: { build: '1' } },
  ]);
  expect(await lab.list('/measured-tests', { has: 'performance' })).toMatchObject([{ seriesCount: 2 }]);
});

it("has the extremes of all a build's runs, also below zero", async () => {
  const lab = await startLab();
  await post(lab, { points: [point({ values: [-9, -5] })] });
  await post(lab, { repeat: 1, points: [point({ values: [-6, -2] })] });
  await lab.runAlerts();
  const [{ id }] = await seriesOf(lab);
  expect((await lab.get(`${MODULE}/performance/${id}`)).builds).toMatchObject([{ count: 4, min: -9, max: -2 }]);
});

it('follows a run of several devices on the variant of its first alone', async () => {
  const lab = await startLab();
  await postRun(lab, { 4: [device('heron', '1'), device('ibis', '2')], 21: point({ values: [1] }) });
  await lab.runAlerts();
  expect(await seriesOf(lab)).toMatchObject([{ branch: 'heron-main', target: 'heron-userdebug' }]);
});

it('keeps apart two hosts that start together, and finds each as it was spelt', async () => {
  const lab = await startLab();
  await postRun(lab, { 7: { 1: 'Lab-A' }, 5: { 1: 'P12' }, 4: device('Heron', 'P34') });
  await postRun(lab, { 7: { 1: 'Lab-B' } });
  expect(await lab.list(`${MODULE}/runs`)).toHaveLength(2);
  for (const filter of [{ host: 'Lab-A' }, { testBuild: 'P12' }, { build: 'P34' }, { target: 'Heron-userdebug' }]) {
    expect(await lab.list(`${MODULE}/runs`, filter)).toMatchObject([{ host: 'Lab-A' }]);
  }
});
