// `latest.ts` makes several queries for each module and variant. But where builds go by their IDs, nearly all modules of
// a large head have one base: the build before. So that is read whole, and settles every pair that it can.
import type { CompareQuery } from '../../model/api/compare';
import { groupBy } from '../../model/lists';
import { buildKey, type Variant } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { byStart } from '../cases';
import { outlinesOfBuild } from '../plans';
import { listBuilds, type StoredRun } from '../runs';
import { runsOfBuild } from './build-runs';
import { chooseBase, isAmongBuilds, latestStart, namesBefore } from './rules/base';
import { pairKey, type Pair } from './rules/changes';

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

type ReadBuild = (build: string) => Promise<Map<string, StoredRun[]>>;

/** `hasWholeBuild` says that the head holds all the postsubmits of its build. A pair that is left out may have a base. */
export async function basesInBulk(
  entities: EntityStore,
  wanted: readonly Wanted[],
  query: CompareQuery,
  hasWholeBuild: boolean,
): Promise<Map<Wanted, StoredRun[]>> {
  const bases = new Map<Wanted, StoredRun[]>();
  const groups = groupBy(wanted, ({ pair: { head }, variant }) => {
    return [variant.branch, variant.target, head[0]!.build, isAmongBuilds(head[0]!, variant)].join('\0');
  });
  const large = [...groups.values()].filter(({ length }) => length >= MIN_PAIRS);
  const target = large.length === 1 ? large[0]![0]!.variant.target : undefined;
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
      const own = await read(first.build);
      open = open.filter((each) => runsIn(own, each).every((run) => buildKey(run) === buildKey(each.pair.head[0]!)));
    }
    for (const name of names) {
      if (open.length >= MIN_PAIRS) open = await settle(entities, open, await read(name), bases);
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
      builds.set(
        build,
        groupBy(postsubmits, (run) => pairKey({ module: run.module, variant: run })),
      );
    }
    return builds.get(build)!;
  };
}

function runsIn(build: Map<string, StoredRun[]>, { pair: { module }, variant }: Wanted): StoredRun[] {
  return build.get(pairKey({ module, variant })) ?? [];
}

/** Notes the pairs whose base this build is, and answers with those that it has no bearing on. */
async function settle(
  entities: EntityStore,
  open: Wanted[],
  build: Map<string, StoredRun[]>,
  bases: Map<Wanted, StoredRun[]>,
): Promise<Wanted[]> {
  const passedOver: Wanted[] = [];
  for (const each of open) {
    await entities.pace();
    const runs = runsIn(build, each).sort(byStart);
    const latest = latestStart(each.pair.head[0]!) ?? Infinity;
    if (runs.every(({ startedAt, receivedAt = startedAt }) => receivedAt > latest)) passedOver.push(each);
    else if (runs.length > 1 && new Set(runs.map(buildKey)).size > 1) continue;
    else if (chooseBase(each.pair.head, [runs]).outcome === 'found') bases.set(each, runs);
  }
  return passedOver;
}
