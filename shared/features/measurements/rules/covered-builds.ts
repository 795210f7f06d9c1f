// A variant's coverage by build: which builds can be judged, and whether one of them fell.
import type { CoverageTotals, Run } from '../../../model/run';
import { unfinishedRun } from '../../cases/rules';
import type { BuildPlace, RunOfBuild } from '../../runs/rules';
import { findFall, MIN_FALL, percentCovered } from './coverage-fall';

/** Nothing says how many shards a build will have, so it is held against this many builds before it. */
const BUILDS_THAT_SET_SHARDS = 3;

export interface CoveredRun
  extends RunOfBuild, Pick<Run, 'incomplete' | 'filtered' | 'reportedStart' | 'retryOf' | 'resultCount'> {
  /** The block that lists its files. A run without any is kept only because it is incomplete. */
  files?: string;
  /** As reported. */
  coverage?: CoverageTotals;
}

export interface CoveredBuild extends BuildPlace {
  runs: CoveredRun[];
  /** The block that lists the files of all its runs, added up by line. Absent while none has coverage. */
  files?: string;
  /** Without the excluded files. */
  totals: CoverageTotals;
  /** Each of its runs lacks a noticeable part of what they have together, so they are shards and not repeats. */
  isSplit: boolean;
  /** The ID of the notification that told of a fall at this build. */
  toldFall?: string;
}

export interface TrendPoint extends CoveredBuild {
  /** The run that covered the most lines. */
  run: CoveredRun;
  /** It may lack results, so it is neither a peak nor a fall. */
  partial: boolean;
}

export interface Fall {
  peak: TrendPoint;
  low: TrendPoint;
  before: number;
  after: number;
}

/** `merged` is of all the runs, with the excluded files. */
export function isSplit(runs: readonly CoveredRun[], merged: CoverageTotals): boolean {
  const noticeable = (merged.lines * MIN_FALL) / 100;
  const lacksPart = ({ lines, covered }: CoverageTotals) =>
    Math.max(merged.lines - lines, merged.covered - covered) >= noticeable;
  return runs.every(({ coverage }) => !coverage || lacksPart(coverage));
}

/** The builds that have coverage. Both lists are oldest first. */
export function trendOf(builds: readonly CoveredBuild[]): TrendPoint[] {
  const covered = builds.filter(({ files }) => files);
  const shards = covered.map((build) => (build.isSplit ? countWholeRuns(build) : 1));
  return covered.map((build, at) => {
    const expected = Math.max(1, ...shards.slice(Math.max(at - BUILDS_THAT_SET_SHARDS, 0), at));
    const partial = countWholeRuns(build) < expected || isUnfinished(build);
    return { ...build, run: widestRun(build), partial };
  });
}

/** An upload of coverage alone makes no incomplete run good. */
function isUnfinished({ runs }: CoveredBuild): boolean {
  return unfinishedRun(runs.filter(({ resultCount, incomplete }) => resultCount > 0 || incomplete)) !== undefined;
}

/** Runs that covered the very same lines count once. */
function countWholeRuns({ runs }: CoveredBuild): number {
  const whole = runs.filter(({ files, filtered, incomplete }) => files && !filtered && incomplete === undefined);
  return new Set(whole.map(({ files }) => files)).size;
}

function widestRun({ runs }: CoveredBuild): CoveredRun {
  const coveredBy = ({ coverage }: CoveredRun) => coverage?.covered ?? -1;
  return runs.reduce((widest, run) => (coveredBy(run) > coveredBy(widest) ? run : widest));
}

/** The fall that ends at the last of `points`, from the peak since the fall that was told before it. */
function fallAtEnd(points: readonly TrendPoint[]): Fall | undefined {
  const canJudge = ({ partial, totals }: TrendPoint) => !partial && totals.lines > 0;
  const low = points.at(-1);
  if (!low || !canJudge(low)) return undefined;
  const lastTold = points.findLastIndex((point) => point.toldFall && point !== low);
  const since = points.slice(0, Math.max(lastTold, 0)).filter(canJudge).length;
  const judged = points.filter(canJudge);
  const percents = judged.map(({ totals }) => percentCovered(totals));
  const peak = findFall(percents, since);
  return peak === undefined
    ? undefined
    : { peak: judged[peak]!, low, before: percents[peak]!, after: percents.at(-1)! };
}

/** The fall at the newest build that is whole, unless it has been told. */
export function untoldFall(points: readonly TrendPoint[]): Fall | undefined {
  const newest = points.findLastIndex(({ partial }) => !partial);
  return points.slice(newest).some(({ toldFall }) => toldFall) ? undefined : fallAtEnd(points.slice(0, newest + 1));
}

/** The IDs of the notifications whose fall is not in `after` what it was in `before`. */
export function outdatedFalls(before: readonly TrendPoint[], after: readonly TrendPoint[]): string[] {
  const describe = (points: readonly TrendPoint[], id: string) => {
    const fall = fallAtEnd(points.slice(0, points.findIndex(({ toldFall }) => toldFall === id) + 1));
    return JSON.stringify(fall && [fall.peak.key, fall.low.run.id, fall.before, fall.after]);
  };
  return before.flatMap(({ toldFall }) => toldFall ?? []).filter((id) => describe(before, id) !== describe(after, id));
}

/**
 * A build remembers that its fall was told. Were that lost when the build is deleted, a neighbour at the same low level
 * would tell the fall again. So this answers, by the key of such a neighbour, the ID of the notification to remember.
 */
export function movedFalls(before: readonly TrendPoint[], after: readonly TrendPoint[]): Map<string, string> {
  const remaining = new Set(after.map(({ key }) => key));
  const remains = ({ key, partial }: TrendPoint) => !partial && remaining.has(key);
  const moved = new Map<string, string>();
  for (const [at, { key, toldFall, totals }] of before.entries()) {
    if (!toldFall || remaining.has(key)) continue;
    const neighbor = [before.slice(at).find(remains), before.slice(0, at).findLast(remains)].find(
      (point) => point && Math.abs(percentCovered(point.totals) - percentCovered(totals)) < MIN_FALL,
    );
    if (neighbor) moved.set(neighbor.key, toldFall);
  }
  return moved;
}
