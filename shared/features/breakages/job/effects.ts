import { MAX_LISTED, type NotificationDraft } from '../../../model/notification';
import { buildKey, type Run } from '../../../model/run';
import type { Transaction } from '../../../platform/entities';
import type { Services } from '../../../storage/services';
import { applyIssueEvent } from '../../issues';
import { listUnsent, putNotifications, unlistDeleted, withdrawUnsent } from '../../notifications';
import type { Withdrawal } from '../../notifications/rules';
import { buildFilter, fixedIssueEntity, hasRuns, type StoredRun } from '../../runs';

/** What an update of a module does outside its state. It is written in the transaction that stores the state. */
export class Effects {
  readonly notifications: NotificationDraft[] = [];
  /** The IDs of the known issues under which a case was fixed, and of those whose fix was undone. */
  readonly fixedIssues = new Set<string>();
  readonly reopenedIssues = new Set<string>();
  private readonly withdrawals = new Map<string, Withdrawal>();

  withdraw(id: string): void {
    this.withdrawals.set(id, { id, part: 'all' });
  }

  /** Cases must come in order of name, since a notification lists its first cases and only counts the rest. */
  withdrawCase(id: string, name: string): void {
    const withdrawal = this.withdrawals.get(id) ?? { id, part: 'broken', names: [], count: 0 };
    if (withdrawal.part === 'broken' && withdrawal.count++ < MAX_LISTED) withdrawal.names.push(name);
    this.withdrawals.set(id, withdrawal);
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
