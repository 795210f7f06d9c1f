import type { EntityReader, Key, Transaction } from '../../platform/entities';
import type { BlockWriter } from '../../storage/blocks';
import type { Services } from '../../storage/services';
import { swapVersion, type Commit } from '../../storage/versioned';
import type { StoredRun } from '../runs';
import { mergeContents } from './contents';
import { joinContents } from './read';
import type { Invocation, PlanContents, PlanRun } from './rules/plan-run';
import { withSteadyRuns } from './steady-runs';
import {
  changeEntity,
  getStoredPlanRun,
  planRunEntity,
  planRunKey,
  readContents,
  withUnmerged,
  type StoredPlanRun,
} from './store';

/**
 * A merge takes time in proportion to the whole plan run. So uploads wait unmerged until they are a sixteenth of it,
 * which keeps their mean cost constant. Attempts and a few shards never wait, and readers merge whatever does.
 */
const MERGED_PER_UNMERGED = 16;
/** The job merges what has waited this long. */
const MAX_UNMERGED_MS = 30_000;
/** A run that comes later than this is still found for the plan run's own page, though not for lists. */
const MAX_WAIT_MS = 7 * 24 * 3600_000;

function countAwaited({ invocations }: PlanContents): number {
  return invocations.reduce((sum, { awaited }) => sum + (awaited?.length ?? 0), 0);
}

/** Each wait is half as long as all before it, so runs that never come cost a few dozen looks. */
export function waitingOf(contents: PlanContents, now: number, since = now): StoredPlanRun['waiting'] {
  const modules = countAwaited(contents);
  if (modules === 0 || now - since > MAX_WAIT_MS) return undefined;
  return { modules, since, dueAt: Math.floor(now + (now - since) / 2) };
}

type PlanRunRef = Pick<PlanRun, 'id' | 'name'>;

interface Change {
  /** It may run again. */
  invocationsFrom(stored: Invocation[]): Invocation[] | Promise<Invocation[]>;
  /** The runs of a new invocation. */
  runs?: readonly StoredRun[];
  /** The cases of its runs may have changed. */
  refolds?: boolean;
}

function swapPlanRun(
  services: Services,
  id: string,
  prepare: (stored: StoredPlanRun | undefined, blocks: BlockWriter) => Promise<Commit | undefined>,
): Promise<void> {
  async function read(reader: EntityReader) {
    const stored = await getStoredPlanRun(reader, id);
    return { stored, version: stored?.version ?? 'absent' };
  }
  return swapVersion(services, read, ({ stored }, blocks) => prepare(stored, blocks));
}

async function merge(
  { entities, now }: Services,
  ref: PlanRunRef,
  stored: StoredPlanRun | undefined,
  blocks: BlockWriter,
  { invocationsFrom, runs = [], refolds }: Change,
): Promise<Commit> {
  const before = joinContents(stored ? await readContents(entities, stored) : []);
  const invocations = await invocationsFrom(before.invocations);
  if (invocations.length === 0) {
    return (transaction) => {
      transaction.delete([planRunKey(ref.id)]);
      transaction.put([changeEntity(ref.id, stored!.summary)]);
    };
  }

  const contents = await mergeContents(entities, [{ invocations, folded: refolds ? [] : before.folded }]);
  // A run that was deleted may be sent again, so the wait begins anew.
  const since = countAwaited(contents) > countAwaited(before) ? now() : stored?.waiting?.since;
  const waiting = since === undefined ? undefined : waitingOf(contents, now(), since);
  const steadyRuns = await withSteadyRuns(entities, blocks, stored?.steadyRuns, runs);
  const entity = planRunEntity({ ...ref, ...contents }, blocks, { waiting, steadyRuns });
  return (transaction) => transaction.put([entity, changeEntity(ref.id, entity.document!.summary)]);
}

/** Replaces the invocations atomically, and deletes a plan run that is left with none. It makes no new plan run. */
export function changePlanRun(services: Services, id: string, change: Change): Promise<void> {
  return swapPlanRun(
    services,
    id,
    async (stored, blocks) => stored && merge(services, { id, name: stored.summary.plan }, stored, blocks, change),
  );
}

/** It takes the place of one with its ID. `check` runs in the commit, and throws to prevent it. */
export function addInvocation(
  services: Services,
  ref: PlanRunRef,
  { invocation, ...change }: { invocation: Invocation } & Omit<Change, 'invocationsFrom'>,
  check: (transaction: Transaction) => Promise<void>,
): Promise<void> {
  async function prepare(stored: StoredPlanRun | undefined, blocks: BlockWriter): Promise<Commit> {
    const unmergedCount = (stored?.unmerged?.blocks.length ?? 0) + 1;
    if (!stored || change.refolds || unmergedCount * MERGED_PER_UNMERGED > stored.invocationCount) {
      return merge(services, ref, stored, blocks, { ...change, invocationsFrom: (others) => [...others, invocation] });
    }
    const entity = withUnmerged(stored, invocation, blocks, services.now() + MAX_UNMERGED_MS);
    return (transaction) => transaction.put([entity]);
  }
  return swapPlanRun(services, ref.id, async (stored, blocks) => {
    const commit = await prepare(stored, blocks);
    return (transaction) => check(transaction).then(() => commit(transaction));
  });
}

/** A plan run that is as a rule not stored yet. To commit it with its upload saves a transaction. */
export interface NewPlanRun {
  key: Key;
  /** For a transaction that has found nothing under the key. */
  commit: Commit;
  /** Where it has found something, such as a retry that came first. */
  addToStored(): Promise<void>;
}

/** `blocks` must be flushed before its commit. */
export async function prepareNewPlanRun(
  blocks: BlockWriter,
  ...[services, ref, added, check]: Parameters<typeof addInvocation>
): Promise<NewPlanRun> {
  const change = { runs: added.runs, invocationsFrom: () => [added.invocation] };
  return {
    key: planRunKey(ref.id),
    commit: await merge(services, ref, undefined, blocks, change),
    addToStored: () => addInvocation(services, ref, added, check),
  };
}
