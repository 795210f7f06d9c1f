// What a comparison needs of a plan run, without the thousands of runs in its contents.
import type { EntityStore } from '../../storage/entity-store';
import { assemble } from './read';
import { summarizePlanRun } from './rules/summary';
import { getStoredPlanRun, outlineOf, scanPlanRuns, type StoredPlanRun } from './store';
import type { PlanRunOutline } from './rules/plan-run';

async function currentOutline(entities: EntityStore, stored: StoredPlanRun): Promise<PlanRunOutline> {
  const { summary, outline, steadyRuns, unmerged } = stored;
  if (!unmerged && !outline.isAwaiting) return { ...summary, ...outline, steadyRuns };
  const planRun = await assemble(entities, stored, true);
  return { ...summarizePlanRun(planRun), ...outlineOf(planRun), steadyRuns };
}

export async function getOutline(entities: EntityStore, id: string): Promise<PlanRunOutline | undefined> {
  const stored = await getStoredPlanRun(entities, id);
  return stored && currentOutline(entities, stored);
}

/** Newest first. */
export async function outlinesOfBuild(entities: EntityStore, buildName: string): Promise<PlanRunOutline[]> {
  const outlines: PlanRunOutline[] = [];
  for await (const stored of scanPlanRuns(entities, { buildName }))
    outlines.push(await currentOutline(entities, stored));
  return outlines;
}
