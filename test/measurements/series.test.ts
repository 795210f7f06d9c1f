import { comparePerformance } from '../../shared/features/measurements/compare';
import { updateMeasurements } from '../../shared/features/measurements/job';
import { recountSeries } from '../../shared/features/measurements/job/recount-series';
import { changeMeasuredState } from '../../shared/features/measurements/state';
import { writeDigests } from '../../shared/features/measurements/step';
import { getRuns } from '../../shared/features/runs/store/test-run';
import { createServices } from '../../shared/storage/services';
import { startLab } from '../support/lab';
import { file, jittered, MODULE, point, post, range, told } from './reports';

const DAY_MS = 24 * 3600_000;
const stepAt = (first) => (build) => jittered(build < first ? 1000 : 1200, build);

async function postBuilds(lab, builds, valueOf, { mode = 'increasing', ...rest } = {}) {
  // One at a time, since hundreds that each ask for their outcome would keep the server from its ingests.
  const posted = [];
  for (const build of builds)
    posted.push(await post(lab, { build, points: [point({ values: [valueOf(build)], mode })], ...rest }));
  return getRuns(
    lab.services.entities,
    posted.map(({ id }) => ({ module: 'VtsLight', id })),
  );
}

const update = (lab, added, removed = []) =>
  updateMeasurements(createServices(lab.services), { module: 'VtsLight', added, removed });

async function onlySeries(lab, query = {}) {
  const [series, ...others] = await lab.list(`${MODULE}/performance`);
  expect(others).toEqual([]);
  return lab.get(`${MODULE}/performance/${series.id}`, query);
}

it('names the first build of a regression, and tells of it once', async () => {
  const lab = await startLab();
  await postBuilds(lab, range(1, 20), stepAt(21));
  for (const build of range(21, 30)) {
    await postBuilds(lab, [build], stepAt(21));
    await lab.runAlerts();
    expect(await told(lab, 'performance')).toHaveLength(build < 23 ? 0 : 1);
  }
  const { changes, builds } = await onlySeries(lab);
  expect(changes).toMatchObject([
    { build: '21', previousBuild: '20', direction: 'regression', percent: expect.closeTo(20, -0.5) },
  ]);
  expect(builds.map(({ build, median }) => [Number(build), median])).toEqual(
    range(1, 30).map((build) => [build, stepAt(21)(build)]),
  );
  expect(await lab.list('/measured-tests', { has: 'performance' })).toEqual([
    { name: 'VtsLight', seriesCount: 1, regressionCount: 1, stoppedCount: 0 },
  ]);
  expect(await lab.list('/measured-tests', { has: 'coverage' })).toEqual([]);
});

it('shows a small change at once, and tells of it when it has held', async () => {
  const lab = await startLab();
  const level = (build) => jittered(build < 31 ? 1000 : 1027, build);
  for (const [from, to, confirmed] of [
    [1, 36, false],
    [37, 42, true],
  ]) {
    await update(lab, await postBuilds(lab, range(from, to), level));
    expect((await onlySeries(lab)).changes).toMatchObject([{ build: '31', confirmed }]);
    expect(await told(lab, 'performance')).toHaveLength(confirmed ? 1 : 0);
  }
});

it.each([
  ['decreasing', ['improvement']],
  ['disabled', []],
  ['unknown', ['regression']],
])('tells nobody of a rise under the mode %s', async (mode, directions) => {
  const lab = await startLab();
  await postBuilds(lab, range(1, 20), stepAt(11), { mode });
  await lab.runAlerts();
  expect((await onlySeries(lab)).changes.map(({ direction }) => direction)).toEqual(directions);
  expect(await told(lab, 'performance')).toEqual([]);
});

it('tells of a second regression, but not of one that was repaired before the job saw it', async () => {
  const lab = await startLab();
  const level = (build) => jittered([1000, 1300, 1000, 1300, 1700][Math.floor((build - 1) / 8)], build);
  for (const [from, to, count] of [
    [1, 24, 0],
    [25, 32, 1],
    [33, 40, 2],
  ]) {
    await postBuilds(lab, range(from, to), level);
    await lab.runAlerts();
    expect(await told(lab, 'performance')).toHaveLength(count);
  }
});

it.each([
  [[100, 150, 145], 'increasing', { direction: 'regression', percent: 45, build: '7' }],
  [[100, 150, 110], 'increasing', { direction: 'regression', percent: 10, build: '7' }],
  [[100, 50, 55], 'decreasing', { direction: 'regression', percent: -45, build: '7' }],
  [[100, 150, 100], 'increasing', undefined],
  [[100, 150, 75], 'increasing', { direction: 'improvement', percent: -50, build: '13' }],
])('judges the levels %j under the mode %s by where they end', async (levels, mode, standing) => {
  const lab = await startLab();
  await update(lab, await postBuilds(lab, range(1, 18), (build) => levels[Math.floor((build - 1) / 6)], { mode }));
  const series = await onlySeries(lab);
  expect(series.changes).toHaveLength(2);
  expect(series.standing).toEqual(standing && expect.objectContaining(standing));
  const regressionCount = Number(standing?.direction === 'regression');
  expect(await lab.list('/measured-tests')).toMatchObject([{ regressionCount }]);
  expect(await told(lab, 'performance')).toHaveLength(regressionCount);
});

it('says that a series has stopped after three builds without it, until it runs again', async () => {
  const lab = await startLab();
  await update(lab, await postBuilds(lab, range(1, 16), stepAt(11)));
  for (const [build, name, stopped] of [
    [17, 'other', false],
    [18, 'other', false],
    [19, 'other', true],
    [20, 'latency', false],
  ]) {
    await update(lab, await postBuilds(lab, [build], () => 0, { points: [point({ name, values: [1200] })] }));
    expect(await lab.list(`${MODULE}/performance`, { search: 'latency' })).toMatchObject([
      { stopped, standing: { direction: 'regression' } },
    ]);
    expect(await lab.list('/measured-tests')).toMatchObject([
      { regressionCount: Number(!stopped), stoppedCount: Number(stopped) },
    ]);
  }
});

it('counts again the series that format 1 counted', async () => {
  const lab = await startLab();
  const services = createServices(lab.services);
  await update(lab, await postBuilds(lab, range(1, 16), stepAt(11)));
  await changeMeasuredState(services, 'VtsLight', async ({ tracks }) => ({
    tracks: tracks.map(({ stoppedCount, ...track }) => ({ ...track, regressionCount: 0 })),
  }));
  await recountSeries.runBatch(services, undefined);
  expect(await lab.list('/measured-tests')).toMatchObject([{ regressionCount: 1, stoppedCount: 0 }]);
  expect(await told(lab, 'performance')).toHaveLength(1);
});

it('keeps variants apart, leaves out presubmit runs, and folds the runs of a build', async () => {
  const lab = await startLab();
  for (const [repeat, value] of [10, 90, 20].entries()) await postBuilds(lab, [1], () => value, { repeat });
  await postBuilds(lab, ['P2'], () => 500);
  await postBuilds(lab, [1], () => 7, { abi: 'x86' });
  await lab.runAlerts();
  const [arm, x86] = await lab.list(`${MODULE}/performance`, { limit: 1 });
  expect(x86).toMatchObject({ abi: 'x86', latest: { median: 7 } });
  expect((await lab.get(`${MODULE}/performance/${arm.id}`)).builds).toMatchObject([
    { count: 3, min: 10, median: 20, max: 90 },
  ]);
  expect(await lab.list(`${MODULE}/performance`, { abi: 'x86', search: 'LATE' })).toEqual([x86]);
  expect(await lab.list(`${MODULE}/performance`, { changed: true })).toEqual([]);
});

it('counts nothing twice when jobs repeat, overlap, or take runs out of order', async () => {
  const lab = await startLab();
  const runs = await postBuilds(lab, range(1, 70), stepAt(41));
  await Promise.all([runs.slice(30), runs.slice(0, 50), runs, runs.toReversed()].map((some) => update(lab, some)));
  await update(lab, runs);
  const { builds, changes } = await onlySeries(lab);
  expect(builds.map(({ build, count }) => [Number(build), count])).toEqual(range(1, 70).map((build) => [build, 1]));
  expect(changes).toMatchObject([{ build: '41' }]);
  expect(await told(lab, 'performance')).toHaveLength(1);

  const newest = await onlySeries(lab, { limit: 60 });
  const older = await onlySeries(lab, { limit: 60, cursor: newest.nextCursor });
  expect([...older.builds, ...newest.builds]).toEqual(builds);
  expect(older.nextCursor).toBeUndefined();
});

it('takes removed runs out of series, changes and trends, and tells nothing again', async () => {
  const lab = await startLab();
  const runs = await postBuilds(lab, range(1, 40), stepAt(31), { files: [file('a.c', [1, 0])] });
  await update(lab, runs);
  await update(lab, [], [runs[30]]);
  expect((await onlySeries(lab)).changes).toMatchObject([{ build: '32' }]);
  expect(await told(lab, 'performance')).toHaveLength(1);

  await update(lab, [], runs.slice(30));
  expect(await onlySeries(lab)).toMatchObject({ changes: [], latest: { build: '30' } });
  expect((await lab.list(`${MODULE}/coverage`))[0].builds).toHaveLength(30);

  await update(lab, [], runs);
  for (const path of [`${MODULE}/performance`, `${MODULE}/coverage`, '/measured-tests'])
    expect(await lab.list(path)).toEqual([]);
});

it('makes no call for runs without measurements', async () => {
  const added = [{ type: 'postsubmit' }, { type: 'presubmit', measurements: { points: 'block' } }];
  await expect(updateMeasurements({}, { module: 'VtsLight', added, removed: added })).resolves.toBeUndefined();
});

it('writes a digest on the day after a change, and none on a quiet day', async () => {
  const lab = await startLab();
  await update(lab, await postBuilds(lab, range(1, 20), stepAt(11), { mode: 'decreasing' }));
  for (const [builds, days] of [
    [[], 1],
    [[21], 2],
  ]) {
    await update(lab, await postBuilds(lab, builds, stepAt(11), { mode: 'decreasing' }));
    lab.clock.offset = days * DAY_MS;
    await Promise.all([
      writeDigests(createServices(lab.services), Infinity),
      writeDigests(createServices(lab.services), Infinity),
    ]);
    expect(await told(lab, 'performance-digest')).toMatchObject([
      { changes: [{ build: '11', direction: 'improvement' }] },
    ]);
  }
});

describe('comparing runs', () => {
  const compare = (lab, base, head) => comparePerformance(createServices(lab.services).entities, base, head);

  it("judges a presubmit run by its series' noise", async () => {
    const lab = await startLab();
    const runs = await postBuilds(lab, range(1, 20), stepAt(99));
    await update(lab, runs);
    expect(await compare(lab, [runs[19]], await postBuilds(lab, ['P21'], () => 1020))).toEqual([]);
    expect(await compare(lab, [runs[19]], await postBuilds(lab, ['P22'], () => 1150))).toMatchObject([
      { module: 'VtsLight', point: 'latency', direction: 'regression', after: 1150 },
    ]);
  });

  it('includes a change point between the two builds', async () => {
    const lab = await startLab();
    const runs = await postBuilds(lab, range(1, 40), (build) => jittered(build < 21 ? 1000 : 1030, build));
    await update(lab, runs);
    expect(await compare(lab, [runs[10]], [runs[30]])).toMatchObject([{ build: '21', direction: 'regression' }]);
    expect(await compare(lab, [runs[20]], [runs[30]])).toEqual([]);
  });

  it('leaves out a series of unknown direction unless asked', async () => {
    const lab = await startLab();
    await postBuilds(lab, range(1, 20), stepAt(11), { mode: 'unknown' });
    await lab.runAlerts();
    const query = { base: 'build:10', head: 'build:11' };
    expect(await lab.list('/compare/performance', query)).toEqual([]);
    expect(await lab.list('/compare/performance', { ...query, unknown: true })).toMatchObject([{ build: '11' }]);
  });

  it('goes by the values within the runs when there is no history', async () => {
    const lab = await startLab();
    const runOf = async (build, level) => {
      const points = [point({ values: range(level, level + 9) }), point({ name: 'single', values: [level] })];
      return getRuns(lab.services.entities, [{ module: 'VtsLight', id: (await post(lab, { build, points })).id }]);
    };
    expect(await compare(lab, await runOf(1, 200), await runOf(2, 100))).toMatchObject([
      { point: 'latency', direction: 'improvement' },
    ]);
  });
});

it('finds the old changes of a long history that is loaded at once, tells only of the recent one, and keeps all', async () => {
  const lab = await startLab();
  const level = (build) => 1000 + 200 * [30, 110, 540].filter((first) => build >= first).length;
  // With the last of these, the change at 110 leaves the builds that are searched.
  for (const builds of [range(1, 570), [571], range(572, 630)]) {
    await update(lab, await postBuilds(lab, builds, (build) => jittered(level(build), build)));
    expect((await onlySeries(lab)).changes.map(({ build }) => build)).toEqual(['30', '110', '540']);
    expect(await told(lab, 'performance')).toMatchObject([{ changes: [{ build: '540' }] }]);
  }
});
