// The base `latest` is found from the head's modules, so it cannot show those that the head has lost altogether.
import type { CompareQuery } from '../../model/api/compare';
import type { PlanRunSummary } from '../../model/api/plans';
import { matchesVariant, variantOf } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { cellsOf, getOutline, getPlanRun, listPlanRuns, type PlanRunOutline } from '../plans';
import { byBuild, targetKey, testedAtMs } from '../plans/rules';
import { getRuns, type StoredRun } from '../runs';
import type { RunPair } from './pairs';
import { pairKey, pairRuns } from './rules/changes';
import type { Side } from './sides';

/** The base is looked for among this many of the newest plan runs, and as many from before the head. */
const CANDIDATES = 50;

/** For each whole plan run of the head, the modules that only the last one before it has. */
export async function lostPairs(entities: EntityStore, query: CompareQuery, head: Side): Promise<RunPair[]> {
  const planRuns = await head.planRuns();
  const pairs: RunPair[] = [];
  let present: Set<string> | undefined;
  for (const planRun of planRuns) {
    const key = targetKey(planRun);
    if (planRun.filtered || !head.runs.some((run) => run.target === planRun.target && targetKey(run) === key)) continue;
    const before = await planRunBefore(entities, planRun, query);
    if (!before || before.modulesDigest === planRun.modulesDigest) continue;
    present ??= await cellsOfHead(entities, head.runs, planRuns);
    const base = await getPlanRun(entities, before.id);
    const inHead = ({ abi }: { abi: string }) => variantOf({ ...planRun, abi });
    const lost = cellsOf(base?.invocations ?? []).filter(({ module, variant }) => {
      const isInScope = (query.module ?? module) === module && matchesVariant({ abi: query.abi }, variant);
      return isInScope && !present!.has(pairKey({ module, variant: inHead(variant) }));
    });
    const runs = await getRuns(
      entities,
      lost.flatMap(({ attempts }) => attempts),
    );
    for (const pair of pairRuns(
      runs.filter((run) => run !== undefined),
      [],
      inHead,
    )) {
      pairs.push(pair);
      present.add(pairKey(pair));
    }
  }
  return pairs;
}

/** A head of one shard has not lost the modules of the others. */
async function cellsOfHead(entities: EntityStore, runs: StoredRun[], planRuns: PlanRunOutline[]): Promise<Set<string>> {
  const cells = new Set(runs.map((run) => pairKey({ module: run.module, variant: run })));
  for (const { id } of planRuns) {
    for (const cell of cellsOf((await getPlanRun(entities, id))?.invocations ?? [])) cells.add(pairKey(cell));
  }
  return cells;
}

async function planRunBefore(
  entities: EntityStore,
  head: PlanRunSummary,
  query: CompareQuery,
): Promise<PlanRunOutline | undefined> {
  const { baseBranch: branch = head.branch, baseTarget: target = head.target } = query;
  const isAmongBuilds = head.type === 'postsubmit' && branch === head.branch && target === head.target;
  const filter = { plan: head.plan, branch, target, type: 'postsubmit', limit: CANDIDATES } as const;
  const pages = await Promise.all([head.startedAt, undefined].map((to) => listPlanRuns(entities, { ...filter, to })));
  const isLike = (each: PlanRunSummary) =>
    isAmongBuilds
      ? targetKey(each) === targetKey(head)
      : each.suite === head.suite && (target !== head.target || each.brand === head.brand);
  const candidates = pages
    .flatMap(({ items }) => items)
    .filter(
      (each) => !each.filtered && isLike(each) && (head.type === 'postsubmit' || testedAtMs(each) <= testedAtMs(head)),
    );
  const builds = byBuild(isAmongBuilds ? [head, ...candidates] : candidates);
  const base = builds[builds.findIndex((own) => own.includes(head)) + 1]?.[0];
  return base && getOutline(entities, base.id);
}
