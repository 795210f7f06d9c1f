import { NotFound } from '../../model/errors';
import type { HalCoverage } from '../../model/measurements';
import type { EntityStore } from '../../storage/entity-store';
import { getRuns, type StoredRun } from '../runs';
import { findAwaited, mergeContents } from './contents';
import { cellsOf } from './rules/matrix';
import type { PlanContents, PlanRun } from './rules/plan-run';
import { getStoredPlanRun, readContents, runNameOf, scanPlanRuns, type StoredPlanRun } from './store';

export async function getPlanRun(entities: EntityStore, id: string): Promise<PlanRun | undefined> {
  const stored = await getStoredPlanRun(entities, id);
  return stored && assemble(entities, stored, true);
}

export async function requirePlanRun(entities: EntityStore, id: string): Promise<PlanRun> {
  const planRun = await getPlanRun(entities, id);
  if (!planRun) throw new NotFound('plan run', id);
  return planRun;
}

/** A host reports its plan apart from the runs, before or after them, so those runs do not hold it. */
export async function planOfRun(entities: EntityStore, run: StoredRun): Promise<StoredRun['plan']> {
  if (run.plan) return run.plan;
  const { value: found } = await scanPlanRuns(entities, { namedRuns: runNameOf(run) }, 1).next();
  return found ? { name: found.summary.plan, id: found.summary.id } : undefined;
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

/** Of invocations with one ID the last counts. */
export function joinContents(pieces: readonly PlanContents[]): PlanContents {
  const byId = new Map(pieces.flatMap(({ invocations }) => invocations).map((each) => [each.id, each]));
  return { invocations: [...byId.values()], folded: pieces.flatMap(({ folded }) => folded) };
}

export async function assemble(entities: EntityStore, stored: StoredPlanRun, looksForAwaited: boolean) {
  const { id, plan: name } = stored.summary;
  const contents = joinContents(await readContents(entities, stored));
  const looks = looksForAwaited && contents.invocations.some(({ awaited }) => awaited?.length);
  if (looks) contents.invocations = await Promise.all(contents.invocations.map((each) => findAwaited(entities, each)));
  const current = looks || stored.unmerged ? await mergeContents(entities, [contents]) : contents;
  return { id, name, ...current } satisfies PlanRun;
}

/** The IDs of the plan runs of a build, newest first. */
export async function planRunIdsOfBuild(entities: EntityStore, buildName: string): Promise<string[]> {
  const ids: string[] = [];
  for await (const { summary } of scanPlanRuns(entities, { buildName })) ids.push(summary.id);
  return ids;
}
