import { compareText } from '../../../model/lists';
import { buildKey, compareStarts, type Run } from '../../../model/run';

/** What decides a build's place among those of its variant. */
export interface BuildPlace {
  /** From `buildKey`. */
  key: string;
  /** The device's build. */
  build: string;
  /** The earliest start of its runs, in microseconds. */
  startedAt: number;
}

/** Only the place of something larger, to be stored. */
export function placeOf({ key, build, startedAt }: BuildPlace): BuildPlace {
  return { key, build, startedAt };
}

export type BuildOrder = (left: BuildPlace, right: BuildPlace) => number;

export function isNumbered({ build }: { build: string }): boolean {
  return /^\d+$/.test(build);
}

/** Oldest first. `numbered` says that every device build of the variant is a number. */
export function buildOrder(numbered: boolean): BuildOrder {
  const byNumber: BuildOrder = (left, right) =>
    numbered && isNumbered(left) && isNumbered(right) ? Number(BigInt(left.build) - BigInt(right.build)) : 0;
  return (left, right) => byNumber(left, right) || left.startedAt - right.startedAt || compareText(left.key, right.key);
}

/** The builds of one variant, oldest first. */
export function sortBuilds<Build extends BuildPlace>(builds: readonly Build[]): Build[] {
  return builds.toSorted(buildOrder(builds.every(isNumbered)));
}

export type RunOfBuild = Pick<
  Run,
  'id' | 'startedAt' | 'reportedStart' | 'build' | 'systemBuild' | 'testBuild' | 'uploadIds'
>;

export interface BuildOfRuns<R> extends BuildPlace {
  /** In order of start, which is the order in which their results fold. */
  runs: R[];
}

/** Groups the runs of one variant by build, oldest first. */
export function groupByBuild<R extends RunOfBuild>(runs: readonly R[]): BuildOfRuns<R>[] {
  const builds = new Map<string, BuildOfRuns<R>>();
  for (const run of runs.toSorted((left, right) => compareStarts(left, right) || compareText(left.id, right.id))) {
    const key = buildKey(run);
    if (!builds.has(key)) builds.set(key, { key, build: run.build, startedAt: run.startedAt, runs: [] });
    builds.get(key)!.runs.push(run);
  }
  return sortBuilds([...builds.values()]);
}

/** A build's earliest start moves when a late run joins it, so one build is never later than itself. */
export function isLater(order: BuildOrder, build: BuildPlace, other: BuildPlace | null): boolean {
  return !other || (build.key !== other.key && order(build, other) > 0);
}
