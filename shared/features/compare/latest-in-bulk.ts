// `latest.ts` makes several queries for each module and variant. But where builds go by their IDs, nearly all modules of
// a large head have one base: the build before. So that is read whole, and settles every pair that it can.
import type { CompareQuery } from '../../model/api/compare';
import { groupBy } from '../../model/lists';
import { buildKey, groupByCell, variantKey, type Variant } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { byStart } from '../cases';
import { outlinesOfBuild } from '../plans';
import { listBuilds, type StoredRun } from '../runs';
import { runsOfBuild } from './build-runs';
import { chooseBase, isAmongBuilds, latestStart, namesBefore } from './rules/base';
import type { Pair } from './rules/changes';

/** For fewer, reading a whole build would cost more than it saves. */
const MIN_PAIRS = 10;
const LISTED_BUILDS = 50;
/** The build before may have skipped this suite, or have begun after a presubmit did. */
const MAX_BUILDS_READ = 3;

/** A pair without its base, and the variant on which that is looked for. */
export interface Wanted {
  pair: Pair<StoredRun>;
  variant: Variant;
}

type ReadBuild = (build: string) => Promise<ReturnType<typeof groupByCell<StoredRun>>>;
type RunsByModule = Map<string, StoredRun[]> | undefined;

/** `hasWholeBuild` says that the head holds all the postsubmits of its build. A pair that is left out may have a base. */
export async function basesInBulk(
  entities: EntityStore,
  wanted: readonly Wanted[],
  query: CompareQuery,
  hasWholeBuild: boolean,
): Promise<Map<Wanted, StoredRun[]>> {
  const bases = new Map<Wanted, StoredRun[]>();
  const large = [...groupBy(wanted, ({ pair }) => pair.variant).values()]
    .flatMap((own) => [...groupBy(own, ({ pair: { head } }) => head[0]!.type + head[0]!.build).values()])
    .filter(({ length }) => length >= MIN_PAIRS);
  const targets = new Set(large.map(([first]) => first!.variant.target));
  const target = targets.size === 1 ? [...targets][0] : undefined;
  const read = buildReader(entities, { target, abi: query.abi });
  for (const group of large) {
    const [{ pair, variant }] = group as [Wanted];
    const first = pair.head[0]!;
    const isAmong = isAmongBuilds(first, variant);
    const filter = { branch: variant.branch, target: variant.target, type: 'postsubmit' } as const;
    const listed = await listBuilds(entities, { ...filter, limit: LISTED_BUILDS });
    const names = namesBefore(listed, isAmong ? first.build : undefined).slice(0, MAX_BUILDS_READ);
    let open = group;
    if (names.length > 0 && isAmong && !hasWholeBuild) {
      // Its own build, tested with an earlier suite, may be the base.
      const own = (await read(first.build)).get(variantKey(variant));
      open = open.filter((each) => runsIn(own, each).every((run) => buildKey(run) === buildKey(each.pair.head[0]!)));
    }
    for (const name of names) {
      if (open.length >= MIN_PAIRS) open = settle(open, (await read(name)).get(variantKey(variant)), bases);
    }
  }
  return bases;
}

/** Each build is read once, for all targets. */
function buildReader(entities: EntityStore, scope: Partial<Variant>): ReadBuild {
  const builds = new Map<string, Awaited<ReturnType<ReadBuild>>>();
  return async (build) => {
    if (!builds.has(build)) {
      const runs = await runsOfBuild(entities, build, scope, await outlinesOfBuild(entities, build));
      const postsubmits = runs.filter(({ type }) => type === 'postsubmit');
      builds.set(build, groupByCell(postsubmits));
    }
    return builds.get(build)!;
  };
}

function runsIn(build: RunsByModule, { pair }: Wanted): StoredRun[] {
  return build?.get(pair.module) ?? [];
}

/** Notes the pairs whose base this build is, and answers with those that it has no bearing on. */
function settle(open: Wanted[], build: RunsByModule, bases: Map<Wanted, StoredRun[]>): Wanted[] {
  const passedOver: Wanted[] = [];
  for (const each of open) {
    const runs = runsIn(build, each).sort(byStart);
    const latest = latestStart(each.pair.head[0]!) ?? Infinity;
    if (runs.every(({ startedAt, receivedAt = startedAt }) => receivedAt > latest)) passedOver.push(each);
    else if (runs.length > 1 && runs.some((run) => buildKey(run) !== buildKey(runs[0]!))) continue;
    else if (chooseBase(each.pair.head, [runs]).outcome === 'found') bases.set(each, runs);
  }
  return passedOver;
}
