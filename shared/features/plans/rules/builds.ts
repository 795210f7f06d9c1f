// Plan runs by the builds that they tested.
import type { PlanRunSummary } from '../../../model/api/plans';
import { groupBy } from '../../../model/lists';
import { buildNameOf, isUndated, variantKey, type RunType, type Variant } from '../../../model/run';
import { compareSuites } from '../../../model/versions';
import { sortBuilds } from '../../runs/rules';

/** Equal for plan runs whose results may stand for each other. A plan run spans ABIs. */
export function targetKey(tested: Omit<Variant, 'abi'>): string {
  return variantKey({ ...tested, abi: '' });
}

/** In milliseconds. A start in the future counts as the time of receipt. */
export function testedAtMs({ startedAt, receivedAt }: PlanRunSummary): number {
  return Date.parse(receivedAt ?? startedAt);
}

/** The plan runs of each build. The newest build is first, and in it the newest suite, and then the last to start. */
export function byBuild(planRuns: readonly PlanRunSummary[]): PlanRunSummary[][] {
  const ofBuilds = groupBy(planRuns, (each) => (isUndated(each.build) ? each.id : buildNameOf(each) || each.id));
  const builds = [...ofBuilds].map(([key, own]) => ({
    key,
    build: buildNameOf(own[0]!),
    builtAt: own.find(({ builtAt }) => builtAt)?.builtAt,
    startedAt: Math.min(...own.map(testedAtMs)) * 1000,
    own: own.sort((left, right) => compareSuites(right, left) || testedAtMs(right) - testedAtMs(left)),
  }));
  return sortBuilds(builds)
    .map(({ own }) => own)
    .reverse();
}

/** A presubmit or local run may name the build that it changed. It stands for that build only where nothing else does. */
export function ownResults<Each extends { type: RunType }>(
  results: readonly Each[],
  keyOf: (each: Each) => string,
): Each[] {
  if (results.every(({ type }) => type === 'postsubmit')) return [...results];
  const tested = new Set(results.filter(({ type }) => type === 'postsubmit').map(keyOf));
  return results.filter((each) => each.type === 'postsubmit' || !tested.has(keyOf(each)));
}
