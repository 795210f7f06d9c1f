import { linesOf } from '../../shared/model/notification-lines';
import { Report } from '../../shared/model/api/report';
import { startLab } from '../support/lab';
import { tradefedXml } from '../support/tradefed';
import { at, casesOf, HOUR, send, toTime } from './support';

const WEEK = { from: '2026-01-05', to: '2026-01-11' };
const FAILS = ['fail', 'No frame'];

async function labWithAWeek() {
  const lab = await startLab();
  await lab.call('PUT', '/owners', { rules: [{ module: 'Camera', owner: 'Imaging' }] });
  const build = async (day, product, modules) => {
    toTime(lab, at(day, 12));
    await send(lab, { build: day, product, start: at(day, 10), modules });
    await lab.runAlerts();
  };
  await build(2, 'heron', { Camera: { a: 'pass', b: 'pass' }, Light: { on: FAILS } });
  await build(3, 'egret', { Radio: { on: 'pass' } });
  await build(6, 'heron', { Camera: { a: FAILS, b: FAILS }, Light: { on: 'pass' } });
  await build(7, 'egret', { Radio: { on: 'pass' } });
  await build(13, 'egret', { Radio: { on: FAILS } });
  return lab;
}

let lab;
beforeAll(async () => void (lab = await labWithAWeek()));

it('tells of its own days, and counts a case on two ABIs once', async () => {
  const report = await lab.get('/report', WEEK);
  expect(Report.parse(report)).toEqual(report);
  expect(report.builds.items.map(({ product, build, ready }) => [product, build, ready]).sort()).toEqual([
    ['egret', '7', true],
    ['heron', '6', false],
  ]);
  expect(report.changes).toEqual({
    broken: 2,
    fixed: 1,
    total: 2,
    items: [
      { module: 'Camera', broken: 2, fixed: 0 },
      { module: 'Light', broken: 0, fixed: 1 },
    ],
  });
  expect(report.open).toMatchObject({ cases: 3, unowned: 1 });
  expect(report.open.items).toEqual([
    { owner: 'Imaging', cases: 2, newCases: 2, byAge: [0, 0, 2, 0] },
    { cases: 1, newCases: 1, byAge: [1, 0, 0, 0] },
  ]);
  expect(report.time.suites.items).toEqual([{ suite: 'VTS', sessions: 2, hours: 2 / 60, retryHours: 0 }]);
});

it('is of one product when asked', async () => {
  expect(await lab.get('/report', { ...WEEK, product: 'egret' })).toMatchObject({
    builds: { total: 1, ready: 1 },
    changes: { total: 0 },
    open: { cases: 1 },
    time: { hours: 1 / 60 },
  });
});

it('is of the last seven days unless told otherwise, and refuses a range that cannot be', async () => {
  expect(await lab.get('/report')).toMatchObject({ from: '2026-01-07', to: '2026-01-13' });
  expect(await lab.get('/report', { from: WEEK.from })).toMatchObject(WEEK);
  await expect(lab.get('/report', { from: WEEK.to, to: WEEK.from })).rejects.toThrow('400 The first day');
  await expect(lab.get('/report', { from: '2024-01-01', to: WEEK.to })).rejects.toThrow('at most 366 days');
  await expect(lab.get('/report', { from: '2026-02-30' })).rejects.toThrow('400');
});

it("keeps each day's figures, of all products and of one", async () => {
  const broken = async (query) => (await lab.get('/trends', query)).items.map(({ failCount }) => failCount);
  // Each is from before that day's build.
  expect(await broken()).toEqual([2, 2, 4, 4]);
  expect(await broken({ product: 'egret', brand: 'example' })).toEqual([0, 0, 0]);
  expect(await broken({ product: 'wren' })).toEqual([]);
});

it("lists one build's notifications, alone or with other filters", async () => {
  const modules = async (query) => (await lab.list('/notifications', query)).map(({ module }) => module).sort();
  expect(await modules({ build: '6' })).toEqual(['Camera', 'Camera', 'Light', 'Light']);
  expect(await modules({ build: '6', module: 'Light' })).toEqual(['Light', 'Light']);
  expect(await modules({ build: '6', kind: 'coverage' })).toEqual([]);
  expect(await modules({ build: '13', product: 'heron' })).toEqual([]);
});

it("begins its days at the lab's midnight", async () => {
  // Build 7 began at 10:00 UTC, which is the first instant of the 8th there.
  await lab.call('PUT', '/schedule', { zone: 'Pacific/Kiritimati', hour: 7 });
  const builds = async (day) =>
    (await lab.get('/report', { from: day, to: day })).builds.items.map(({ build }) => build);
  expect([await builds('2026-01-07'), await builds('2026-01-08')]).toEqual([['6'], ['7']]);
  await expect(lab.call('PUT', '/schedule', { zone: 'Mars/Olympus', hour: 7 })).rejects.toThrow('time zone');
});

it("counts a retry's hours once, though its file repeats those of the first attempt", async () => {
  const lab = await startLab();
  function attempt(start, result, hours, history) {
    const xml = tradefedXml({ start, history, modules: [{ name: 'Camera', cases: { a: result } }] });
    return lab.upload(
      xml.replace(/end="\d+"/, `end="${start + 3 * HOUR}"`).replace('done=', `runtime="${hours * HOUR}" done=`),
    );
  }
  await attempt(at(6, 0), FAILS, 2, []);
  await attempt(at(6, 5), 'pass', 2.5, [at(6, 0)]);
  await lab.runAlerts();
  const { time } = await lab.get('/report', WEEK);
  expect(time).toMatchObject({ hours: 6, retryHours: 3 });
  expect(time.modules).toEqual([{ module: 'Camera', hours: 2.5, retryHours: 0.5 }]);
});

it('gives every case of a flood, less those that a retry took back', async () => {
  const lab = await startLab();
  const abis = ['x86'];
  const failing = (count) => casesOf(1234, (index) => (index >= 1234 - count ? FAILS : 'pass'));
  const attempt = async (build, hour, count, history) => {
    await send(lab, { build, abis, start: at(build, hour), history, modules: { Flood: failing(count) } });
    await lab.runAlerts();
  };
  async function told() {
    const [{ id, brokenTotal }] = await lab.list('/notifications', { kind: 'cases' });
    const parts = await lab.list(`/tests/Flood/notifications/${id}/parts`);
    const names = parts.flatMap((part) => linesOf(part)).map(({ name }) => name);
    expect(names).toHaveLength(brokenTotal);
    return names;
  }
  const last = (count) =>
    Object.keys(failing(0))
      .slice(-count)
      .map((name) => `C#${name}`);
  await attempt(1, 0, 0);
  await attempt(2, 0, 1234);
  expect(await told()).toEqual(last(1234));
  await attempt(2, 1, 1230, [at(2, 0)]);
  expect(await told()).toEqual(last(1230));
  await attempt(2, 2, 700, [at(2, 0), at(2, 1)]);
  expect(await told()).toEqual(last(700));
  expect((await lab.get('/report')).changes.broken).toBe(700);
});
