// The results that a gate lacks. Any one of them keeps it shut.
import type { ChangeCounts } from '../../../model/api/compare';
import type { Gap } from '../../../model/api/gate';
import { groupBy } from '../../../model/lists';
import { matchesVariant, variantKey, variantOf, type Run, type VariantFilter } from '../../../model/run';
import { bySuiteAndStart, unfinishedRun } from '../../cases/rules';
import type { PlanRunOutline } from '../../plans/rules';
import type { Pair } from './changes';

/** Cases get renamed and removed, but a JUnit report that lost a file has no other way of showing it. */
const MAX_SHARE_LOST = 0.1;

const ranCount = ({ passCount, failCount }: Run) => passCount + failCount;

/** `counts` has an entry for each pair. With `subset`, the head may leave out modules and cases, but none of `required`. */
export function gapsInRuns(
  pairs: readonly Pair<Run>[],
  counts: readonly ChangeCounts[],
  { required, subset, performance }: { required: readonly string[]; subset: boolean; performance: boolean },
): Gap[] {
  const gaps: Gap[] = pairs.flatMap((pair, at) => {
    const leftOut = subset ? undefined : whatIsLeftOut(pair, counts[at]!, performance);
    const reason = unfinishedRun(pair.head)?.incomplete ?? leftOut;
    return reason === undefined ? [] : { module: pair.module, ...pair.variant, reason };
  });
  const runs = pairs.flatMap(({ head }) => head);
  const tested = new Set(runs.map(({ module }) => module));
  for (const module of required) {
    if (!tested.has(module)) gaps.push({ module, reason: 'It is required, and has no result.' });
  }
  const hasResults = runs.some((run) => ranCount(run) > 0 || run.profilingPointCount > 0);
  return hasResults || gaps.length > 0 ? gaps : [{ reason: 'No case ran.' }];
}

function whatIsLeftOut(
  { base, head }: Pair<Run>,
  { missing, added }: ChangeCounts,
  performance: boolean,
): string | undefined {
  if (head.length === 0) return 'The base has it, and the head does not.';
  if (head.every(({ filtered }) => filtered)) return undefined;
  const baseSize = base.reduce((most, run) => Math.max(most, ranCount(run)), 0);
  if (missing - added > baseSize * MAX_SHARE_LOST) return `${missing} of the base's cases have no result.`;
  const expected = base.reduce((most, run) => Math.max(most, run.profilingPointCount), 0);
  const measured = head.reduce((sum, run) => sum + run.profilingPointCount, 0);
  return performance && expected - measured > expected * MAX_SHARE_LOST
    ? `Only ${measured} of the base's ${expected} profiling points were measured.`
    : undefined;
}

/** Modules that never started and shards that never came. A later, whole run of a plan on the target makes them good. */
export function gapsInPlanRuns(
  planRuns: readonly PlanRunOutline[],
  { branch, target, suite, brand, keys }: VariantFilter,
): Gap[] {
  const described = planRuns.map((planRun) => ({
    ...variantOf({ ...planRun, abi: '' }),
    id: planRun.id,
    name: planRun.plan,
    isWhole: !planRun.filtered,
    suiteVersion: planRun.suiteVersion,
    startedAt: planRun.lastStart,
    reason: planRun.lacking,
  }));
  const inScope = described.filter((each) => matchesVariant({ branch, target, suite, brand, keys }, each));
  const groups = groupBy(inScope.sort(bySuiteAndStart), (each) => variantKey(each) + each.name);
  return [...groups.values()].flatMap((group) => {
    const since = group.slice(group.findLastIndex(({ isWhole, reason }) => isWhole && !reason) + 1);
    return since.flatMap(({ name, branch, target, reason }) =>
      reason ? { branch, target, reason: `Plan ${name}: ${reason}` } : [],
    );
  });
}
