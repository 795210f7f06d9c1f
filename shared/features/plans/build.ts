// What several plan runs say together of one build.
import type { PlanRunFilter, PlanRunSummary } from '../../model/api/plans';
import { buildNameOf } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { mergeContents } from './contents';
import { listPlanRuns } from './list';
import { getPlanRun } from './read';
import { ownResults, targetKey } from './rules/builds';
import { countedCellsOf } from './rules/matrix';
import type { PlanContents } from './rules/plan-run';

const MAX_PLAN_RUNS = 1000;

/** The build's own plan runs of one plan, newest first. Those that name no device build go by their test build. */
export async function planRunsOfBuild(
  entities: EntityStore,
  { build, ...filter }: Pick<PlanRunFilter, 'plan' | 'product' | 'brand'> & { build: string },
): Promise<PlanRunSummary[]> {
  const find = async (name: PlanRunFilter) =>
    (await listPlanRuns(entities, { ...filter, ...name, limit: MAX_PLAN_RUNS })).items;
  const ofDevice = await find({ build });
  const found =
    ofDevice.length > 0 ? ofDevice : (await find({ testBuild: build })).filter((each) => buildNameOf(each) === build);
  return ownResults(found, targetKey);
}

async function readEach(entities: EntityStore, planRuns: readonly PlanRunSummary[]): Promise<PlanContents[]> {
  const found = await Promise.all(planRuns.map(({ id }) => getPlanRun(entities, id)));
  return found.filter((planRun) => planRun !== undefined);
}

/** As if they were one plan run, so that a case counts once, with its verdict over them all. */
export async function foldPlanRuns(entities: EntityStore, planRuns: readonly PlanRunSummary[]): Promise<PlanContents> {
  return mergeContents(entities, await readEach(entities, planRuns));
}

/** Whether `foldPlanRuns` would have a failure. It reads the cases only of modules that failed in one of them. */
export async function hasFailures(entities: EntityStore, planRuns: readonly PlanRunSummary[]): Promise<boolean> {
  const parts = await readEach(entities, planRuns);
  const failingOf = (contents: PlanContents) => countedCellsOf(contents).filter(({ failCount }) => failCount > 0);
  const modules = new Set(parts.flatMap(failingOf).map(({ module }) => module));
  const narrowed = parts.map(({ invocations, folded }) => ({
    folded,
    invocations: invocations.map((each) => ({
      ...each,
      members: each.members.filter(({ module }) => modules.has(module)),
    })),
  }));
  return failingOf(await mergeContents(entities, narrowed)).length > 0;
}
