import { startLab } from '../support/lab';
import { tradefedXml } from '../support/tradefed';

const day = (number) => Date.UTC(2026, 0, number);
const resultXml = (a, number, more = {}) =>
  tradefedXml({ build: 'eng.me', start: day(number), modules: [{ name: 'M', cases: { a, b: 'pass' } }], ...more });

it('says that runs of a self-built image are local, and shows their variant as such', async () => {
  const lab = await startLab();
  const upload = await lab.upload(resultXml('fail', 1));
  expect(upload).toMatchObject({ runTypes: ['local'], warnings: [expect.stringContaining('"eng.me" is self-built')] });
  await lab.runAlerts();
  expect(await lab.list('/tests')).toMatchObject([
    { failCount: 0, variantCount: 0, withoutPostsubmit: { types: ['local'], failCount: 1, selfBuilt: true } },
  ]);
  await lab.call('DELETE', `/uploads/${upload.id}`);
  await lab.runAlerts();
  expect(await lab.list('/tests')).toEqual([]);
});

it('counts stored and later runs once the lab has chosen so, each invocation with its retries as a build', async () => {
  const lab = await startLab();
  const stored = [await lab.upload(resultXml('pass', 1)), await lab.upload(resultXml('fail', 2))];
  await lab.runAlerts();
  await lab.call('PUT', '/self-built', { counted: true });
  for (const { id, runs } of stored)
    expect(await lab.outcome(id)).toMatchObject({ runTypes: ['postsubmit'], warnings: [], runs });
  const standing = async () => (await lab.runAlerts(), lab.get('/tests/M'));
  const statuses = async () => (await standing()).recentBuilds.map(({ status }) => status);
  expect(await statuses()).toEqual(['passed', 'failed']);
  expect((await standing()).withoutPostsubmit).toBeUndefined();

  await lab.upload(resultXml('fail', 3));
  await lab.upload(resultXml('pass', 4, { history: [day(3)] }));
  await lab.upload(resultXml('fail', 5), { type: 'local' });
  expect(await statuses()).toEqual(['passed', 'failed', 'passed']);
  expect(await lab.list('/plan-runs', { type: 'postsubmit' })).toMatchObject([{ attemptCount: 2 }, {}, {}]);
});
