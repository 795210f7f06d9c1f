import { buildKey, variantKey, type Variant } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { readHistories } from '../breakages';
import { byStart, isWholeBuild } from '../cases';
import { type BuildPlace, getTest, groupByBuild, sortBuilds, findRuns, type StoredRun } from '../runs';

/** The runs to look through: a few nearly always do, but a build can have many shards and retries. */
const WINDOWS = [4, 100];
/** If none of this many builds ran the whole module, the newest is the base as it is. */
const MAX_CANDIDATES = 5;

/**
 * The runs of the newest postsubmit build of `variant` that ran the whole module. If `head` is a postsubmit of that
 * variant, the newest before its build. If it is no postsubmit, the newest that had begun by its start, since a later
 * one may hold the very change that it tests. `head` is of one module, in order of start. Where cases and benchmarks run
 * on different builds, a head with only benchmarks takes a build with some, and any other head a build with cases.
 */
export async function latestBase(entities: EntityStore, head: StoredRun[], variant: Variant): Promise<StoredRun[]> {
  const first = head[0]!;
  const query = { module: first.module, variant, type: 'postsubmit' } as const;
  const isInLine = first.type === 'postsubmit' && variantKey(first) === variantKey(variant);
  const until = first.type === 'postsubmit' ? undefined : first.startedAt;
  const headIds = new Set(head.map(({ id }) => id));
  const isOnlyMeasured = hasPoints(head) && !hasCases(head);
  let newest: StoredRun[] | undefined;
  for (const limit of WINDOWS) {
    const runsUntil = (startedUntil?: number) => findRuns(entities, { ...query, startedUntil }, limit);
    const recent = await runsUntil(until);
    const hasAll = recent.length < limit;
    const isHeadOlder = isInLine && !hasAll && recent.at(-1)!.startedAt >= first.startedAt;
    const [older, known] = await Promise.all([
      isHeadOlder ? runsUntil(first.startedAt - 1) : [],
      hasAll ? [] : knownBuilds(entities, first.module, variant),
    ]);
    const seen = [...recent, ...older].filter(({ id }) => !headIds.has(id)).concat(isInLine ? head : []);
    const builds = mergeBuilds([
      ...groupByBuild(seen),
      ...known.filter((each) => each.startedAt <= (until ?? Infinity)),
    ]);
    const end = isInLine ? builds.findIndex(({ key }) => key === buildKey(first)) : builds.length;
    let candidates = 0;
    for (const { key } of builds.slice(0, end).reverse()) {
      const runs =
        hasAll && until === undefined
          ? seen.filter((run) => buildKey(run) === key)
          : await findRuns(entities, { ...query, buildKey: key });
      if (!(isOnlyMeasured ? hasPoints(runs) : hasCases(runs))) continue;
      if (isWholeBuild(runs.sort(byStart)) || isOnlyMeasured) return runs;
      newest ??= runs;
      if (++candidates === MAX_CANDIDATES) break;
    }
    if (hasAll) break;
  }
  return newest ?? [];
}

/** A run that broke off before its first case was meant to have some. */
function hasCases(runs: readonly StoredRun[]): boolean {
  return runs.some(({ resultCount, incomplete }) => resultCount > 0 || incomplete);
}

function hasPoints(runs: readonly StoredRun[]): boolean {
  return runs.some(({ profilingPointCount }) => profilingPointCount > 0);
}

/** The newest builds as of the last alert job. Reruns of old ones, as in a bisection, push them out of any window. */
async function knownBuilds(entities: EntityStore, module: string, variant: Variant): Promise<BuildPlace[]> {
  const histories = await readHistories(entities, await getTest(entities, module));
  return histories.find((each) => variantKey(each.variant) === variantKey(variant))?.builds ?? [];
}

/** Each build once, with its earliest start, oldest first. */
function mergeBuilds(builds: readonly BuildPlace[]): BuildPlace[] {
  const earliestLast = builds.toSorted((left, right) => right.startedAt - left.startedAt);
  return sortBuilds([...new Map(earliestLast.map((build) => [build.key, build])).values()]);
}
