import {
  checkpointAfter,
  mayResume,
  planRestart,
  planResume,
  runsAfterCheckpoint,
} from '../../shared/features/breakages/rules/replay-plan';
import { nextSilence } from '../../shared/features/breakages/rules/rhythm';
import { buildKey } from '../../shared/model/run';

const run = (build, startedAt = Number(build)) => ({
  id: `${build}-${startedAt}`,
  build: `${build}`,
  systemBuild: '',
  testBuild: '',
  uploadIds: [],
  startedAt,
});
const runs = (builds) => builds.map((build) => run(build));
const state = (build) => ({ ...run(build), key: buildKey(run(build)), lastStartedAt: build, table: `table ${build}` });
const numbers = (builds) => builds.map(({ build }) => Number(build));

/** The states after builds 20, 30 and 40 are kept. */
const historyWith = (checkpoint) => ({
  ordering: { by: 'version', shape: '' },
  builds: [20, 30, 40].map(state),
  checkpoint: checkpoint && state(checkpoint),
});

describe('the plan of a replay', () => {
  it.each([
    ['numbered builds', [50], [], true],
    ['a deletion from a kept build', [50], [30], true],
    ['a deletion from the oldest kept build', [], [20], false],
    ['a deletion from an older build', [], [10, 40], false],
    ['the first build that is no number', ['eng.me'], [], false],
  ])('may resume after %s: %j, %j, %j', (_, added, deleted, may) => {
    expect(mayResume(historyWith(), runs(added), runs(deleted))).toBe(may);
  });

  it.each([
    ['a new build', undefined, 50, [20, 30, 40], []],
    ['another run of the newest build', undefined, 40, [20, 30], []],
    ['a late build', undefined, 25, [20], [30, 40]],
    ['a late build after the checkpoint', 30, 35, [20, 30], [40]],
  ])('resumes for %s', (_, checkpoint, added, kept, later) => {
    const plan = planResume(historyWith(checkpoint), [run(added)], [run(added)]);
    expect([numbers(plan.kept), plan.laterKeys]).toEqual([kept, runs(later).map(buildKey)]);
  });

  it.each([
    ['the oldest kept build', undefined, 20],
    ['a build before those', undefined, 10],
    ["the checkpoint's build", 30, 30],
    ['a build before the checkpoint', 30, 25],
  ])('cannot resume for a run of %s', (_, checkpoint, added) => {
    expect(planResume(historyWith(checkpoint), [run(added)], [run(added)])).toBeUndefined();
  });

  it.each([
    [undefined, [], [5, 20, 30, 40]],
    [30, [20, 30], [40]],
    [10, [10], [20, 30, 40]],
  ])('restarts from checkpoint %j', (checkpoint, kept, replayed) => {
    const plan = planRestart(historyWith(checkpoint), runs([5, 20, 30, 40]));
    expect([numbers(plan.kept), numbers(plan.runs)]).toEqual([kept, replayed]);
  });

  it("replays only the later runs of the checkpoint's build", () => {
    expect(runsAfterCheckpoint(historyWith(30), [run(30), run(30, 31)])).toEqual([run(30, 31)]);
  });

  it.each([
    [undefined, [], undefined],
    [undefined, [20, 30], 30],
    [undefined, [10], 20],
    [30, [20], 30],
    [30, [40], 40],
    [10, [], 10],
  ])('moves checkpoint %j, when the runs of %j expire, to %j', (checkpoint, expired, moved) => {
    expect(checkpointAfter(historyWith(checkpoint), runs(expired))).toEqual(moved && state(moved));
  });
});

describe("a daily module's silence, after a last start on day 3", () => {
  const DAY_MS = 24 * 3600_000;
  const ms = (day) => day && day * DAY_MS;
  const variants = [
    { builds: [0, 1, 2, 3].map((day) => ({ rounds: [ms(day) * 1000], lastStartedAt: ms(day) * 1000 })) },
  ];

  it.each([
    ['waits from the arrival of old results', undefined, 10, 10, 13, false],
    ['goes on waiting', 6, undefined, 5, 6, false],
    ['is told when the wait is over', 6, undefined, 6, undefined, true],
    ['is told once', undefined, undefined, 9, undefined, false],
  ])('%s', (_, tellAt, arrivedAt, now, nextTellAt, tell) => {
    expect(nextSilence({ staleAtMs: ms(6), tellAtMs: ms(tellAt) }, variants, ms(arrivedAt), ms(now))).toEqual({
      silence: { usualGapMs: DAY_MS, staleAtMs: ms(6), tellAtMs: ms(nextTellAt) },
      tell,
    });
  });
});
