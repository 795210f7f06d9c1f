import { variantKey, variantOf, type Variant } from '../../../model/run';
import { findRuns, type StoredRun } from '../../runs';
import type { ModuleState, UncountedRun } from '../rules/module-state';
import type { ModuleWork } from './work';

/** A lab may give each presubmit a branch of its own. */
const MAX_KEPT = 100;

/** Those of the module's variants that are not `counted`. `changed` have gained or lost a run. */
export async function nextUncounted(
  { services, module }: ModuleWork,
  before: ModuleState['uncounted'],
  changed: readonly Variant[],
  counted: readonly Variant[],
): Promise<ModuleState['uncounted']> {
  const runs = new Map(before?.map((run) => [variantKey(run.variant), run]));
  const stale = new Map(changed.map((variant) => [variantKey(variant), variantOf(variant)]));
  for (const key of counted.map(variantKey)) for (const map of [runs, stale]) map.delete(key);
  for (const [key, variant] of stale) {
    const [run] = await findRuns(services.entities, { module, variant }, 1);
    // A postsubmit run that has come since the job read its tasks is counted by the next.
    if (run && run.type !== 'postsubmit') runs.set(key, uncountedOf(variant, run));
    else runs.delete(key);
  }
  const newest = [...runs.values()].sort((left, right) => right.startedAt - left.startedAt).slice(0, MAX_KEPT);
  return newest.length > 0 ? newest : undefined;
}

function uncountedOf(variant: Variant, { type, build, startedAt, failCount, cases }: StoredRun): UncountedRun {
  return { variant, type, build, startedAt, failCount, names: cases.names };
}
