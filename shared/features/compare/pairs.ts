import pMap from 'p-map';
import type { CompareQuery } from '../../model/api/compare';
import { variantOf, type Variant } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import type { StoredRun } from '../runs';
import { latestBase } from './latest';
import { pairRuns, type Pair } from './rules/changes';
import { readSide, type Side } from './sides';

export type RunPair = Pair<StoredRun>;

/** Each waits on a few small reads. */
export const CONCURRENT_PAIRS = 16;

export function readHead(entities: EntityStore, { head, module, branch, target, abi }: CompareQuery): Promise<Side> {
  return readSide(entities, head, { module, branch, target, abi });
}

/** The variant whose results and history a variant of the head is held against. */
export function baseVariantOf(variant: Variant, { baseBranch, baseTarget }: CompareQuery): Variant {
  return { ...variantOf(variant), branch: baseBranch ?? variant.branch, target: baseTarget ?? variant.target };
}

/** Gives each module and variant of the head its runs in the base. */
export async function readPairs(entities: EntityStore, query: CompareQuery, head: Side): Promise<RunPair[]> {
  if (query.base === 'latest') {
    return pMap(
      pairRuns([], head.runs, (run) => run),
      async (pair) => ({ ...pair, base: await latestBase(entities, pair.head, baseVariantOf(pair.variant, query)) }),
      { concurrency: CONCURRENT_PAIRS },
    );
  }
  const { module, abi, baseBranch, baseTarget } = query;
  const scope = { module, abi, branch: baseBranch ?? query.branch, target: baseTarget ?? query.target };
  const base = await readSide(entities, query.base, scope);
  // Two runs or plan runs that were picked by ID are compared even across devices; two builds only when told.
  const arePicked = base.kind !== 'build' && head.kind !== 'build';
  const substitute = (part: keyof Variant, isAllowed: boolean) => {
    const [ofBase, ofHead] = [base, head].map(({ runs }) => new Set(runs.map((run) => run[part])));
    return isAllowed && ofBase!.size === 1 && ofHead!.size === 1 ? head.runs[0]![part] : undefined;
  };
  const branch = substitute('branch', arePicked || baseBranch !== undefined);
  const target = substitute('target', arePicked || baseTarget !== undefined);
  const runAbi = substitute('abi', base.kind === 'run' && head.kind === 'run');
  return pairRuns(base.runs, head.runs, (run) => ({
    ...variantOf(run),
    branch: branch ?? run.branch,
    target: target ?? run.target,
    abi: runAbi ?? run.abi,
  }));
}

/** The two sides for `comparePerformance`, which pairs runs by their variant. */
export function runsOfPairs(pairs: readonly RunPair[]): [base: StoredRun[], head: StoredRun[]] {
  const base = pairs.flatMap((pair) => pair.base.map((run) => ({ ...run, ...pair.variant })));
  return [base, pairs.flatMap((pair) => pair.head)];
}
