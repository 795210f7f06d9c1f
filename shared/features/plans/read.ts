import { NotFound } from '../../model/errors';
import type { HalCoverage } from '../../model/measurements';
import type { EntityStore } from '../../storage/entity-store';
import { getRuns, type StoredRun } from '../runs';
import { findAwaited, mergeContents } from './contents';
import { cellsOf } from './rules/matrix';
import type { PlanRun } from './rules/plan-run';
import { partsOf, readContents, runNameOf, scanParts, type PlanPart } from './store';

export async function getPlanRun(entities: EntityStore, id: string): Promise<PlanRun | undefined> {
  const parts = await partsOf(entities, id);
  return parts.length > 0 ? assemble(entities, parts, true) : undefined;
}

export async function requirePlanRun(entities: EntityStore, id: string): Promise<PlanRun> {
  const planRun = await getPlanRun(entities, id);
  if (!planRun) throw new NotFound('plan run', id);
  return planRun;
}

/** A host reports its plan apart from the runs, before or after them, so those runs do not hold it. */
export async function planOfRun(entities: EntityStore, run: StoredRun): Promise<StoredRun['plan']> {
  if (run.plan) return run.plan;
  const { value: part } = await scanParts(entities, { namedRuns: runNameOf(run) }, 1).next();
  return part ? { name: part.summary.plan, id: part.summary.id } : undefined;
}

/** Without those that a retry superseded. */
export async function runsOfPlanRun(entities: EntityStore, { invocations }: PlanRun): Promise<StoredRun[]> {
  const members = cellsOf(invocations).flatMap((cell) => cell.members);
  return (await getRuns(entities, members)).filter((run) => run !== undefined);
}

/** The HAL APIs that the plan could have covered. */
export function halApisOf({ invocations }: PlanRun): HalCoverage[] {
  return invocations.flatMap(({ halApis }) => halApis ?? []);
}

export async function assemble(entities: EntityStore, parts: PlanPart[], looksForAwaited: boolean): Promise<PlanRun> {
  const { id, plan: name } = parts[0]!.summary;
  const stored = await readContents(entities, parts);
  const isSettled = !looksForAwaited || stored.every(({ invocations }) => !invocations[0]!.awaited?.length);
  if (isSettled && stored.length === 1) return { id, name, ...stored[0]! };
  const current = await Promise.all(
    stored.map(async ({ invocations, folded }) => ({
      invocations: isSettled ? invocations : await Promise.all(invocations.map((each) => findAwaited(entities, each))),
      folded,
    })),
  );
  return { id, name, ...(await mergeContents(entities, current)) };
}

/** The IDs of the plan runs of a build, newest first. */
export async function planRunIdsOfBuild(entities: EntityStore, buildName: string): Promise<string[]> {
  const ids = new Set<string>();
  for await (const { summary } of scanParts(entities, { buildName })) ids.add(summary.id);
  return [...ids];
}
