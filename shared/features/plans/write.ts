import type { EntityReader } from '../../platform/entities';
import type { Services } from '../../storage/services';
import { swapVersion } from '../../storage/versioned';
import { mergeContents } from './contents';
import type { Invocation, PlanContents } from './rules/plan-run';
import { getPart, planPartEntity, planPartKey, readContents, type PartRef, type PlanPart } from './store';

/** A run that comes later than this is still found for the plan run's own page, though not for lists. */
const MAX_WAIT_MS = 7 * 24 * 3600_000;

function countAwaited({ invocations }: PlanContents): number {
  return invocations.reduce((sum, { awaited }) => sum + (awaited?.length ?? 0), 0);
}

/** Each wait is half as long as all before it, so runs that never come cost a few dozen looks. */
export function waitingOf(contents: PlanContents, now: number, since = now): PlanPart['waiting'] {
  const modules = countAwaited(contents);
  if (modules === 0 || now - since > MAX_WAIT_MS) return undefined;
  return { modules, since, dueAt: Math.floor(now + (now - since) / 2) };
}

/** Replaces a part's invocations atomically, and deletes a part that is left with none. `change` may run again. */
export function changePart(
  services: Services,
  ref: PartRef,
  change: (invocations: Invocation[]) => Promise<Invocation[]>,
  /** `refolds` if the cases of its runs may have changed. */
  { refolds = false }: { refolds?: boolean } = {},
): Promise<void> {
  const { entities, now } = services;
  async function read(reader: EntityReader) {
    const part = await getPart(reader, ref);
    return { part, version: part ? (part.version ?? 'first') : 'absent' };
  }
  return swapVersion(services, read, async ({ part }, blocks) => {
    const [stored] = await readContents(entities, part ? [part] : []);
    const invocations = await change(stored?.invocations ?? []);
    if (invocations.length === 0) return (transaction) => transaction.delete([planPartKey(ref)]);

    const contents = await mergeContents(entities, [{ invocations, folded: (!refolds && stored?.folded) || [] }]);
    // A run that was deleted may be sent again, so the wait begins anew.
    const hasLostRuns = stored !== undefined && countAwaited(contents) > countAwaited(stored);
    const since = hasLostRuns ? now() : part?.waiting?.since;
    const waiting = since === undefined ? undefined : waitingOf(contents, now(), since);
    const entity = planPartEntity(ref, contents, blocks, waiting);
    return (transaction) => transaction.put([entity]);
  });
}
