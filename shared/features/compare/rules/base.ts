// Which build `latest` stands for. `head` is the runs of one module and variant, in order of start.
import type { Page } from '../../../model/api/endpoint';
import { buildKey, variantKey, type Run, type Variant } from '../../../model/run';
import { isWholeBuild, type Attempt } from '../../cases/rules';
import { groupByBuild, orderingOf, sortBuilds, type BuildPlace } from '../../runs/rules';

/** If none of this many builds ran the whole module, the newest is the base as it is. */
const MAX_CANDIDATES = 5;

type Results = Attempt & Pick<Run, 'profilingPointCount'>;

/** Such a head is itself one of the variant's builds, and its base comes before it. */
export function isAmongBuilds(first: Run, variant: Variant): boolean {
  return first.type === 'postsubmit' && variantKey(first) === variantKey(variant);
}

/** A build that began after a presubmit or local run may hold the very change that the run tests. */
export function latestStart(first: Run): number | undefined {
  return first.type === 'postsubmit' ? undefined : first.startedAt;
}

/** The keys of the builds that may be the base, newest first. `runs` and `known` are postsubmits of `variant`. */
export function buildsBefore(head: Run[], variant: Variant, runs: Run[], known: readonly BuildPlace[]): string[] {
  const first = head[0]!;
  const isAmong = isAmongBuilds(first, variant);
  const earliestLast = [...groupByBuild(isAmong ? [...runs, ...head] : runs), ...known]
    .filter(({ startedAt }) => startedAt <= (latestStart(first) ?? Infinity))
    .sort((left, right) => right.startedAt - left.startedAt);
  const keys = sortBuilds([...new Map(earliestLast.map((build) => [build.key, build])).values()]).map(({ key }) => key);
  return keys.slice(0, isAmong ? keys.indexOf(buildKey(first)) : undefined).reverse();
}

/**
 * The device builds that come before `head`, or all if it is none of them, the latest first. `listed` are a target's,
 * the last tested first. There are none unless their IDs alone give their order.
 */
export function namesBefore({ items, nextCursor }: Page<{ build: string }>, head: string | undefined): string[] {
  const names = new Set([...items.map(({ build }) => build), ...(head === undefined ? [] : [head])]);
  const places = [...names].map((build) => ({ key: build, build, startedAt: 0 }));
  if (orderingOf(places).by !== 'version') return [];
  const ordered = sortBuilds(places).map(({ build }) => build);
  // Before the oldest that is listed, there may be builds that are not.
  const from = nextCursor ? ordered.indexOf(items.at(-1)?.build ?? '') : 0;
  return from < 0 ? [] : ordered.slice(from, head === undefined ? undefined : ordered.indexOf(head)).reverse();
}

/**
 * `builds` holds the runs of each, newest build first. Where cases and benchmarks run on different builds, a head with
 * only benchmarks takes the first build with some. Any other takes the first that ran all the module's cases. Unless
 * one is `found`, `runs` is the best so far, and `undecided` says that an older build could still be the base.
 */
export function chooseBase<R extends Results>(
  head: readonly Results[],
  builds: readonly R[][],
): { runs: R[]; outcome: 'found' | 'undecided' | 'noneWhole' } {
  const isOnlyMeasured = hasPoints(head) && !hasCases(head);
  const candidates = builds.filter(isOnlyMeasured ? hasPoints : hasCases).slice(0, MAX_CANDIDATES);
  const found = isOnlyMeasured ? candidates[0] : candidates.find(isWholeBuild);
  if (found) return { runs: found, outcome: 'found' };
  return { runs: candidates[0] ?? [], outcome: candidates.length < MAX_CANDIDATES ? 'undecided' : 'noneWhole' };
}

/** A run that broke off before its first case was meant to have some. */
function hasCases(runs: readonly Results[]): boolean {
  return runs.some(({ resultCount, incomplete }) => resultCount > 0 || incomplete);
}

function hasPoints(runs: readonly Results[]): boolean {
  return runs.some(({ profilingPointCount }) => profilingPointCount > 0);
}
