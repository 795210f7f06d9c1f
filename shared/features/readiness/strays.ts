// A result counts the modules that it lacks, and does not name them. So a module that only filtered runs list may or may
// not be one of them.
import type { EntityStore } from '../../storage/entity-store';
import { getPlanRun } from '../plans';
import { getRuns } from '../runs';
import { cellKey, subplanKindOf, type Attempt, type Member } from './cells';
import { firstPlanRuns } from './shelf';

/** The plan's modules are looked for among this many of its newest runs on the target. */
const PLAN_RUNS_TO_SEARCH = 50;

export const isListedByPlan = (members: readonly Member[]) => members.some(({ isOfWholePlan }) => isOfWholePlan);

/** The cells that nothing shows to be part of the plan. `whole` is an attempt at all of it. */
export async function findStrays(entities: EntityStore, plan: string, whole: Attempt, cells: readonly Member[][]) {
  const added = cells.filter((members) => !isListedByPlan(members));
  if (added.length === 0) return [];
  const [usual, runs] = await Promise.all([usualCells(entities, plan, whole), getRuns(entities, added.flat())]);
  return added.filter((members) => {
    // Where modules are absent our subplan has only exclusions, so all that it reaches is of the plan.
    const subplans = runs.splice(0, members.length).map((run, at) => run && subplanKindOf(run, members[at]!));
    return !subplans.includes('own') && !(usual ? usual.has(cellKey(members[0]!)) : subplans.includes('renamed'));
  });
}

/** Those of a run of the same plan and suite, on any build, that counts as many modules and lists them all. */
async function usualCells(entities: EntityStore, plan: string, whole: Attempt): Promise<Set<string> | undefined> {
  const { target, testBuild, suiteVersion, modulesTotal } = whole;
  const like = (await firstPlanRuns(entities, { plan, target, testBuild }, PLAN_RUNS_TO_SEARCH)).find(
    ({ summary, outline }) =>
      !summary.filtered &&
      !outline.lacking &&
      summary.suiteVersion === suiteVersion &&
      summary.modulesTotal === modulesTotal,
  );
  const planRun = like && (await getPlanRun(entities, like.summary.id));
  return planRun && new Set(planRun.invocations.flatMap(({ members }) => members.map(cellKey)));
}
