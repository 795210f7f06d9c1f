import type { NotificationDraft } from '../../../model/notification';
import { buildKey, type Run } from '../../../model/run';
import type { Transaction } from '../../../platform/entities';
import type { BlockWriter } from '../../../storage/blocks';
import type { Services } from '../../../storage/services';
import { applyIssueEvent } from '../../issues';
import { listUnsent, putNotifications, unlistDeleted, WholeList, withdrawUnsent } from '../../notifications';
import type { Withdrawal } from '../../notifications/rules';
import { buildFilter, fixedIssueEntity, hasRuns, type StoredRun } from '../../runs';

/** What an update of a module does outside its state. It is written in the transaction that stores the state. */
export class Effects {
  readonly notifications: NotificationDraft[] = [];
  /** The IDs of the known issues under which a case was fixed, and of those whose fix was undone. */
  readonly fixedIssues = new Set<string>();
  readonly reopenedIssues = new Set<string>();
  private readonly withdrawals = new Map<string, Withdrawal>();
  private readonly withdrawnCases = new Map<string, WholeList<string>>();

  constructor(private readonly blocks: BlockWriter) {}

  withdraw(id: string): void {
    this.withdrawals.set(id, { id, part: 'all' });
  }

  /** Cases must come in order of name, since a notification lists its first cases and only counts the rest. */
  withdrawCase(id: string, name: string): void {
    if (!this.withdrawnCases.has(id)) this.withdrawnCases.set(id, new WholeList(this.blocks));
    this.withdrawnCases.get(id)!.add(name);
  }

  /** After the last `withdrawCase`, and before the blocks are flushed. */
  finish(): void {
    for (const [id, names] of this.withdrawnCases) {
      if (this.withdrawals.has(id)) continue;
      this.withdrawals.set(id, { id, part: 'broken', names: names.listed, count: names.total, blocks: names.finish() });
    }
  }

  async commit(services: Services, transaction: Transaction, module: string): Promise<void> {
    transaction.put([...this.fixedIssues].map((id) => fixedIssueEntity(module, id, services.now())));
    for (const id of this.reopenedIssues)
      await applyIssueEvent(transaction, id, { type: 'fix-undone', nowMs: services.now() });
    await putNotifications(services, transaction, this.notifications);
    await withdrawUnsent(transaction, module, [...this.withdrawals.values()]);
  }
}

/**
 * Takes back the unsent fixes and failure rates of a build once its variant has no run of it left. Nothing in the state
 * remembers those, as it does a breakage's notification. What was sent leaves the lists. Safe to repeat.
 */
export async function withdrawDeletedBuilds({ entities }: Services, deleted: readonly StoredRun[]): Promise<void> {
  const runs = deleted.filter(({ type }) => type === 'postsubmit');
  if (runs.length === 0) return;
  const { module, type } = runs[0]!;
  const isEmptied = async (run: Run) =>
    !(await hasRuns(entities, { module, type, variant: run, buildKey: buildKey(run) }));
  for (const run of runs) {
    const ids = await listUnsent(entities, module, buildFilter(run));
    if (ids.length === 0 || !(await isEmptied(run))) continue;
    for (const id of ids) {
      await entities.transact((transaction) =>
        withdrawUnsent(transaction, module, [{ id, part: 'variant', variant: run }]),
      );
    }
  }
  await unlistDeleted(entities, runs, isEmptied);
}
