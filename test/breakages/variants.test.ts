import { linesOf } from '../../shared/model/notification-lines';
import { startLab } from '../support/lab';
import { tradefedXml } from '../support/tradefed';

const DAY_MS = 24 * 3600_000;
const day = (number) => Date.UTC(2026, 0, number);
const SHORT_KEY = JSON.stringify(['android-14', 'heron-userdebug', 'arm64-v8a']);

async function openLab() {
  const lab = await startLab();
  async function play(result, head, query) {
    const modules = [{ name: 'M', cases: { a: result, b: 'pass' } }];
    const upload = await lab.upload(tradefedXml({ suite: 'CTS', suiteVersion: '14_r10', ...head, modules }), query);
    await lab.runAlerts();
    return upload;
  }
  const told = async () => (await lab.list('/notifications')).flatMap((each) => linesOf(each));
  return { ...lab, play, told, broken: () => lab.list('/tests/M/breakages') };
}

describe('a breakage stands', () => {
  it.each([
    ['another suite', { suite: 'GTS' }, 'CTS'],
    ['other keys', { keys: 'dev-keys' }, 'test-keys'],
    ['another brand', { brand: 'other' }, 'example'],
    ['an older release of the suite', { suiteVersion: '14_r2' }, undefined],
  ])('when %s passes the case', async (_, other, qualifier) => {
    const lab = await openLab();
    await lab.play('fail', { build: '5', start: day(1) });
    await lab.play('pass', { build: '5', start: day(2), ...other });
    const broken = await lab.broken();
    expect(broken).toMatchObject([{ case: 'C#a', suite: 'CTS', brand: 'example', keys: 'test-keys' }]);
    expect(broken[0].qualifier).toBe(qualifier);
    expect((await lab.told()).map(({ label }) => label)).toEqual(['Broken']);
  });

  it('when an earlier version is tested later, which narrows its range', async () => {
    const lab = await openLab();
    await lab.play('pass', { build: '02.00.04', start: day(1) });
    await lab.play('fail', { build: '02.00.05', start: day(2) });
    await lab.play('pass', { build: '02.00.04.1', start: day(3) });
    expect(await lab.broken()).toMatchObject([{ lastPassedBuild: '02.00.04.1', firstFailedBuild: '02.00.05' }]);
  });

  it('after a pass from a host whose clock is a year ahead', async () => {
    const lab = await openLab();
    await lab.play('pass', { build: 'fa1', start: Date.now() + 365 * DAY_MS });
    await lab.play('fail', { build: '0bc', start: Date.now() });
    expect(await lab.broken()).toMatchObject([{ lastPassedBuild: 'fa1', firstFailedBuild: '0bc' }]);
  });

  it('when an older hash passes, by its date or under a newer suite', async () => {
    const lab = await openLab();
    await lab.play('fail', { build: 'fa1', start: day(5) }, { buildDate: '2026-01-02' });
    await lab.play('pass', { build: '0bc', start: day(6) }, { buildDate: '2026-01-01' });
    await lab.play('pass', { build: '0bc', start: day(7), suiteVersion: '14_r11' });
    expect(await lab.broken()).toMatchObject([{ lastPassedBuild: '0bc', firstFailedBuild: 'fa1' }]);
  });
});

it('names the suite in a message only once it tells variants apart', async () => {
  const lab = await openLab();
  await lab.play('fail', { build: '1' });
  await lab.play('fail', { build: '2', suite: 'GTS' });
  expect((await lab.told()).map(({ detail }) => detail.split(' / ').at(-1)).sort()).toEqual(['GTS', 'arm64-v8a']);
});

it('finds runs by three-part keys and by the new filters, and narrows a known issue to a suite', async () => {
  const lab = await openLab();
  await lab.play('fail', { build: '1' });
  await lab.play('fail', { build: '2', suite: 'GTS' });
  expect(await lab.get('/tests/M/grid', { variant: SHORT_KEY })).toMatchObject({ runs: [{ suite: 'GTS' }] });
  expect(await lab.list('/tests/M/history', { name: 'C#a', variant: SHORT_KEY })).toHaveLength(2);
  expect(await lab.list('/tests/M/runs', { suite: 'CTS' })).toMatchObject([{ build: '1' }]);
  expect(await lab.list('/plan-runs', { suite: 'GTS' })).toMatchObject([{ build: '2', brand: 'example' }]);
  await lab.call('POST', '/known-issues', { module: 'M', suite: 'GTS' });
  await lab.runAlerts();
  expect((await lab.broken()).filter((each) => each.knownIssue)).toMatchObject([{ suite: 'GTS' }]);
});

it.each(['latest', 'build:1'])('holds a presubmit with other keys against %s, of its own suite', async (base) => {
  const lab = await openLab();
  await lab.play('fail', { build: '1' });
  await lab.play('pass', { build: '2', suite: 'GTS' });
  await lab.play('fail', { build: 'P7', start: day(9), keys: 'dev-keys' });
  expect(await lab.get('/gate', { head: 'build:P7', base })).toMatchObject({
    passed: true,
    counts: { stillFailing: 1 },
  });
});
