// Chooses where a variant's replay starts, and which runs it takes in. The state after each recent build is kept, so a
// run is taken in by replaying from the build before its own, and the result is the same in whatever order runs arrive.
import { buildKey } from '../../../model/run';
import { buildOrder, groupByBuild, isLater, isNumbered, type RunOfBuild } from '../../runs/rules';
import type { BuildState, VariantHistory } from './module-state';

export interface ReplayPlan<Run> {
  /** The builds that stay as they are. The replay starts from the state after the last of them. */
  kept: BuildState[];
  runs: Run[];
  numbered: boolean;
}

/** A deletion can reach back any distance, and a first build that is no number changes the order of all the others. */
export function mayResume({ numbered }: VariantHistory, added: RunOfBuild[], deleted: RunOfBuild[]): boolean {
  return deleted.length === 0 && (!numbered || added.every(isNumbered));
}

/**
 * Keeps the builds before the earliest that gained a run, and names the later ones whose runs must be read again too.
 * `runs` are all those of the builds in `added`. Undefined if that would keep no state to start from.
 */
export function planResume(history: VariantHistory, added: RunOfBuild[], runs: RunOfBuild[]) {
  const order = buildOrder(history.numbered);
  const addedKeys = new Set(added.map(buildKey));
  const [earliest] = groupByBuild(runs).sort(order);
  const isAffected = (build: BuildState) => addedKeys.has(build.key) || (earliest && order(build, earliest) > 0);
  const firstAffected = history.builds.find(isAffected);
  const kept = firstAffected ? history.builds.slice(0, history.builds.indexOf(firstAffected)) : history.builds;
  if (kept.length === 0 || kept.length < finalBuilds(history).length) return undefined;
  const laterKeys = history.builds.slice(kept.length).flatMap(({ key }) => (addedKeys.has(key) ? [] : key));
  return { kept, laterKeys };
}

/** Starts from the checkpoint, or else from nothing. `runs` are all that the variant has. */
export function planRestart<Run extends RunOfBuild>(history: VariantHistory | undefined, runs: Run[]): ReplayPlan<Run> {
  if (!history?.checkpoint) return { kept: [], runs, numbered: runs.every(isNumbered) };
  const numbered = history.numbered && runs.every(isNumbered);
  const kept = [...finalBuilds(history).slice(0, -1), history.checkpoint];
  return { kept, runs: runsAfterCheckpoint({ ...history, numbered }, runs), numbered };
}

/** A build that is still being tested when its first runs expire goes on as if it were a new one. */
export function runsAfterCheckpoint<Run extends RunOfBuild>({ checkpoint, numbered }: VariantHistory, runs: Run[]) {
  if (!checkpoint) return runs;
  return groupByBuild(runs).flatMap((build) => {
    if (build.key === checkpoint.key) return build.runs.filter(({ startedAt }) => startedAt > checkpoint.lastStartedAt);
    return isLater(buildOrder(numbered), build, checkpoint) ? build.runs : [];
  });
}

/** Expired runs cannot be read again, so the checkpoint moves to the first kept state that has taken all of them in. */
export function checkpointAfter(history: VariantHistory, expired: RunOfBuild[]): BuildState | undefined {
  const { builds, checkpoint, numbered } = history;
  const needed = groupByBuild(runsAfterCheckpoint(history, expired)).map(
    (build) =>
      builds.findLast(({ key }) => key === build.key) ??
      (isLater(buildOrder(numbered), builds[0]!, build) ? builds[0] : undefined),
  );
  needed.push(finalBuilds(history).at(-1));
  return builds.findLast((build) => needed.includes(build)) ?? checkpoint;
}

/** The kept builds up to and including the checkpoint. None if there is no checkpoint, or it is older than they are. */
function finalBuilds({ builds, checkpoint }: VariantHistory): BuildState[] {
  return builds.slice(0, builds.findIndex(({ table }) => table === checkpoint?.table) + 1);
}
