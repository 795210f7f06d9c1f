import pMap from 'p-map';
import type { CompareQuery } from '../../model/api/compare';
import { groupBy } from '../../model/lists';
import { buildNameOf, MARKS, matchesVariant, variantOf, type Variant } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import type { StoredRun } from '../runs';
import { nearestBase } from './latest';
import { basesInBulk } from './latest-in-bulk';
import { pairRuns, standInsFor, type Mark, type Pair } from './rules/changes';
import { readSide, type Side } from './sides';

export type RunPair = Pair<StoredRun>;

/** Each waits on a few small reads. */
export const CONCURRENT_PAIRS = 16;

export function readHead(entities: EntityStore, query: CompareQuery): Promise<Side> {
  const { head, module, branch, target, abi, suite, brand, keys } = query;
  return readSide(entities, head, { module, branch, target, abi, suite, brand, keys });
}

/** The variant whose results and history a variant of the head is held against. */
export function baseVariantOf(variant: Variant, { baseBranch, baseTarget }: CompareQuery): Variant {
  return { ...variantOf(variant), branch: baseBranch ?? variant.branch, target: baseTarget ?? variant.target };
}

/** Gives each module and variant of the head its runs in the base. */
export async function readPairs(entities: EntityStore, query: CompareQuery, head: Side): Promise<RunPair[]> {
  if (query.base === 'latest') {
    const pairs = pairRuns([], head.runs, (run) => run);
    const wanted = [...groupBy(pairs, ({ variant }) => variant)].flatMap(([ofHead, own]) => {
      const variant = baseVariantOf(ofHead, query);
      return own.map((pair) => ({ pair, variant }));
    });
    await entities.pace();
    const bases = await basesInBulk(entities, wanted, query, head.kind === 'build');
    await pMap(
      wanted.filter((each) => !bases.has(each)),
      async (each) => bases.set(each, await nearestBase(entities, each.pair.head, each.variant)),
      { concurrency: CONCURRENT_PAIRS },
    );
    for (const [{ pair }, base] of bases) pair.base = base;
    return pairs;
  }
  const { module, abi, suite, baseBranch, baseTarget } = query;
  const brand = baseTarget === undefined ? query.brand : undefined;
  const scope = { module, abi, suite, brand, branch: baseBranch ?? query.branch, target: baseTarget ?? query.target };
  const base = await readSide(entities, query.base, scope);
  // Two runs or plan runs that were picked by ID are compared even across devices; two builds only when told.
  const arePicked = base.kind !== 'build' && head.kind !== 'build';
  const substitute = (part: keyof Variant, isAllowed: boolean) => {
    const hasOne = ({ runs }: Side) => runs.every((run) => run[part] === runs[0]![part]);
    return isAllowed && hasOne(base) && hasOne(head) ? head.runs[0]![part] : undefined;
  };
  const branch = substitute('branch', arePicked || baseBranch !== undefined);
  const target = substitute('target', arePicked || baseTarget !== undefined);
  const runAbi = substitute('abi', base.kind === 'run' && head.kind === 'run');
  const moved = (run: StoredRun) => ({
    module: run.module,
    branch: branch ?? run.branch,
    target: target ?? run.target,
    abi: runAbi ?? run.abi,
    suite: run.suite,
    brand: run.brand,
    keys: run.keys,
  });
  const mayDiffer: Mark[] = arePicked ? MARKS : baseTarget === undefined ? ['keys'] : ['brand', 'keys'];
  await entities.pace();
  const inHead = standInsFor(base.runs.map(moved), head.runs, mayDiffer);
  await entities.pace();
  // A base with other keys than those asked for is of interest only where it stands in.
  const pairs = pairRuns(base.runs, head.runs, (run) => inHead(moved(run)));
  return query.keys === undefined
    ? pairs
    : pairs.filter(({ variant }) => matchesVariant({ keys: query.keys }, variant));
}

/** The two sides for `comparePerformance`, which pairs runs by their variant. */
export function runsOfPairs(pairs: readonly RunPair[]): [base: StoredRun[], head: StoredRun[]] {
  const base = pairs.flatMap((pair) => pair.base.map((run) => ({ ...run, ...pair.variant })));
  return [base, pairs.flatMap((pair) => pair.head)];
}

export function baseBuildsOf(pairs: readonly RunPair[]): string[] {
  return [...new Set(pairs.flatMap(({ base }) => base.map(buildNameOf)))].filter(Boolean);
}
