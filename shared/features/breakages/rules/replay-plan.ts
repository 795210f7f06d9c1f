// Chooses where a variant's replay starts, and which runs it takes in. The state after each recent build is kept, so a
// run is taken in by replaying from the build before its own, and the result is the same in whatever order runs arrive.
import { buildKey, testedAtOf } from '../../../model/run';
import {
  deviceBuildOf,
  keepsOrder,
  type Ordering,
  orderingOf,
  placeOfRun,
  buildOrder,
  groupByBuild,
  isLater,
  type RunOfBuild,
} from '../../runs/rules';
import type { BuildState, VariantHistory } from './module-state';

export interface ReplayPlan<Run> {
  /** The builds that stay as they are. The replay starts from the state after the last of them. */
  kept: BuildState[];
  runs: Run[];
  ordering: Ordering;
}

/**
 * One build whose ID is unlike the others changes the order of them all, as it comes or goes. A deleted run must be of
 * a kept build, and the builds before that must call for the same order by themselves.
 */
export function mayResume({ ordering, builds }: VariantHistory, added: RunOfBuild[], deleted: RunOfBuild[]): boolean {
  if (!keepsOrder(ordering, builds, added.map(placeOfRun))) return false;
  if (deleted.length === 0) return true;
  const earlier = builds.slice(0, builds.findIndex(lostRunsTo(deleted)));
  const areKept = deleted.every((run) => builds.some(({ key }) => key === buildKey(run)));
  return areKept && orderingOf(earlier).by === ordering.by;
}

/** The keys of one device build share its date and its first start, which a deleted run may have given. */
function lostRunsTo(deleted: RunOfBuild[]): (build: BuildState) => boolean {
  const deviceBuilds = new Set(deleted.map((run) => deviceBuildOf(placeOfRun(run))));
  return (build) => deviceBuilds.has(deviceBuildOf(build));
}

/**
 * The builds that gained a run. A device build that is not among the kept ones is read whole, since it may be an old one
 * under a new suite, and unless its ID gives its place, its first run does.
 */
export function buildsToRead({ ordering, builds }: VariantHistory, added: RunOfBuild[]) {
  const kept = new Set(builds.map(deviceBuildOf));
  const queries = added.map(placeOfRun).map((place) => {
    const { key, build } = place;
    const isWhole = ordering.by !== 'version' && deviceBuildOf(place) === build && !kept.has(build);
    return isWhole ? ([build, { build }] as const) : ([key, { buildKey: key }] as const);
  });
  return [...new Map<string, { build?: string; buildKey?: string }>(queries).values()];
}

/**
 * Keeps the builds before the earliest that gained or lost a run, and names the later ones whose runs must be read again
 * too. `runs` are all those of the builds in `added`. Undefined if that would keep no state to start from.
 */
export function planResume(
  history: VariantHistory,
  added: RunOfBuild[],
  runs: RunOfBuild[],
  deleted: RunOfBuild[] = [],
) {
  const order = buildOrder(history.ordering);
  const addedKeys = new Set([...added, ...runs].map(buildKey));
  const [earliest] = groupByBuild(runs, history.builds).sort(order);
  const hasLostRuns = lostRunsTo(deleted);
  const isAffected = (build: BuildState) =>
    addedKeys.has(build.key) || hasLostRuns(build) || (earliest && order(build, earliest) > 0);
  const firstAffected = history.builds.find(isAffected);
  const kept = firstAffected ? history.builds.slice(0, history.builds.indexOf(firstAffected)) : history.builds;
  if (kept.length === 0 || kept.length < finalBuilds(history).length) return undefined;
  const laterKeys = history.builds.slice(kept.length).flatMap(({ key }) => (addedKeys.has(key) ? [] : key));
  return { kept, laterKeys };
}

/** Starts from the checkpoint, or else from nothing. `runs` are all that the variant has. */
export function planRestart<Run extends RunOfBuild>(history: VariantHistory | undefined, runs: Run[]): ReplayPlan<Run> {
  if (!history?.checkpoint) return { kept: [], runs, ordering: orderingOf(runs.map(placeOfRun)) };
  const kept = [...finalBuilds(history).slice(0, -1), history.checkpoint];
  const ordering = orderingOf([...kept, ...runs.map(placeOfRun)]);
  return { kept, runs: runsAfterCheckpoint({ ...history, ordering }, runs), ordering };
}

/** A build that is still being tested when its first runs expire goes on as if it were a new one. */
export function runsAfterCheckpoint<Run extends RunOfBuild>(history: VariantHistory, runs: Run[]) {
  const { checkpoint, ordering, builds } = history;
  if (!checkpoint) return runs;
  return groupByBuild(runs, [checkpoint, ...builds]).flatMap((build) => {
    if (build.key === checkpoint.key) return build.runs.filter((run) => testedAtOf(run) > checkpoint.lastStartedAt);
    return isLater(buildOrder(ordering), build, checkpoint) ? build.runs : [];
  });
}

/** Expired runs cannot be read again, so the checkpoint moves to the first kept state that has taken all of them in. */
export function checkpointAfter(history: VariantHistory, expired: RunOfBuild[]): BuildState | undefined {
  const { builds, checkpoint, ordering } = history;
  const needed = groupByBuild(runsAfterCheckpoint(history, expired), builds).map(
    (build) =>
      builds.findLast(({ key }) => key === build.key) ??
      (isLater(buildOrder(ordering), builds[0]!, build) ? builds[0] : undefined),
  );
  needed.push(finalBuilds(history).at(-1));
  return builds.findLast((build) => needed.includes(build)) ?? checkpoint;
}

/** The kept builds up to and including the checkpoint. None if there is no checkpoint, or it is older than they are. */
function finalBuilds({ builds, checkpoint }: VariantHistory): BuildState[] {
  return builds.slice(0, builds.findIndex(({ table }) => table === checkpoint?.table) + 1);
}
