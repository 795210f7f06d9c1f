import pMap from 'p-map';
import type { Invocation, PlanContents } from '../../../model/plan';
import type { Entity, Key } from '../../../platform/entities';
import { BlockWriter } from '../../../storage/blocks';
import { invertedTime } from '../../../storage/keys';
import type { Services } from '../../../storage/services';
import { findAwaited, mergeContents } from './contents';
import { planPartEntity, planPartKey, planRunIdOf, readContents, type PlanPart } from './part';

const DIGEST_IN_ID = 16;
const PARTS_PER_JOB = 100;
/** A run that comes later than this is still found for the plan run's own page, though not for lists. */
const MAX_WAIT_MS = 7 * 24 * 3600_000;

export function planRunId(startedAt: number, digest: string): string {
  return `${invertedTime(startedAt)}-${digest.slice(0, DIGEST_IN_ID)}`;
}

/** The ID of a plan run that several uploads add to. None of them knows the others' starts, so the first fixes it. */
export async function claimSharedPlanRun(
  services: Services,
  startedAt: number,
  digest: string,
  anchor = digest,
): Promise<string> {
  const key = ['PlanAnchor', anchor];
  for (const id = planRunId(startedAt, digest); ;) {
    const [claimed] = await services.entities.get<{ id: string }>([key]);
    if (claimed) return claimed.document!.id;
    if (await services.entities.insert({ key, indexed: { planRun: id }, document: { id } })) return id;
  }
}

/** Safe to repeat. */
export function addToSharedPlanRun(services: Services, id: string, name: string, added: Invocation): Promise<void> {
  return changePart(services, planPartKey(id, 'shared'), name, async (invocations) => [...invocations, added]);
}

function countAwaited({ invocations }: PlanContents): number {
  return invocations.reduce((sum, { awaited }) => sum + (awaited?.length ?? 0), 0);
}

/** Each wait is half as long as all before it, so runs that never come cost a few dozen looks. */
export function waitingOf(contents: PlanContents, now: number, since = now): PlanPart['waiting'] {
  const modules = countAwaited(contents);
  if (modules === 0 || now - since > MAX_WAIT_MS) return undefined;
  return { modules, since, dueAt: Math.floor(now + (now - since) / 2) };
}

/** Replaces a part's invocations atomically, and deletes a part that is left with none. */
export function changePart(
  services: Services,
  key: Key,
  name: string,
  change: (invocations: Invocation[]) => Promise<Invocation[]>,
): Promise<void> {
  const { entities, now } = services;
  return services.entities.transact(async (transaction) => {
    const part = (await transaction.get<PlanPart>([key]))[0]?.document;
    const [stored] = await readContents(entities, part ? [part] : []);
    const invocations = await change(stored?.invocations ?? []);
    if (invocations.length === 0) return transaction.delete([key]);

    const contents = await mergeContents(entities, [{ invocations, folded: stored?.folded ?? [] }]);
    // A run that was deleted may be sent again, so the wait begins anew.
    const hasLostRuns = stored !== undefined && countAwaited(contents) > countAwaited(stored);
    const since = hasLostRuns ? now() : part?.waiting?.since;
    const waiting = since === undefined ? undefined : waitingOf(contents, now(), since);
    const blocks = new BlockWriter(services);
    transaction.put([planPartEntity(key, { id: planRunIdOf(key), name, ...contents }, blocks, waiting)]);
    await blocks.flush();
  });
}

/** A step of the alert job: gives hosts' plan reports the runs that have arrived since. Idle, it is one query. */
export async function completePlanReports(services: Services, deadline: number): Promise<number> {
  const { entities, now } = services;
  const before = new Date(now() + 1).toISOString();
  const due = await entities.querySorted<PlanPart>({ kind: 'PlanPart', orderBy: 'due', before, limit: PARTS_PER_JOB });
  let visited = 0;
  async function visit({ key, document }: Entity<PlanPart>): Promise<void> {
    if (now() > deadline) return;
    await changePart(services, key, document!.summary.plan, (invocations) =>
      Promise.all(invocations.map((invocation) => findAwaited(entities, invocation))),
    );
    visited++;
  }
  await pMap(due, visit, { concurrency: 1, stopOnError: false });
  return visited;
}
