import { isDeepStrictEqual } from 'node:util';
import { inBatches } from '../../../model/lists';
import type { Entity, Transaction } from '../../../platform/entities';
import { reopenIssue } from '../../issues';
import { putNotifications, withdrawCases, withdrawNotification } from '../../notifications';
import { fixedIssueEntity, getTest, type PendingRun, type StoredTest, testEntity } from '../../runs';
import type { ModuleState } from '../rules/module-state';
import { summarizeModule } from '../rules/module-summary';
import { updateTriage } from '../store/triage';
import type { News } from './news';
import type { ModuleWork } from './work';

/** Leaves room for the notifications within the legacy 500 entities a commit. */
const MARKS_PER_COMMIT = 200;

export interface Change {
  test: Omit<StoredTest, 'version'>;
  before: ModuleState;
  after: ModuleState;
  news: News;
}

/**
 * Swaps in the new state with its notifications, if there is a change, and clears the marks. Answers false, having done
 * nothing, if another job has changed the module since this one read it.
 */
export async function commitModule(work: ModuleWork, change: Change | undefined, marks: Entity<PendingRun>[]) {
  const { services, module, version } = work;
  const [first = [], ...rest] = inBatches(marks, MARKS_PER_COMMIT);
  const isCommitted = await services.entities
    .transact(async (transaction) => {
      const [test] = await Promise.all([getTest(transaction, module), clearMarks(transaction, first)]);
      if ((test?.version ?? 0) !== version) throw new Overtaken();
      if (change) await putChange(work, transaction, change);
      return true;
    })
    .catch((error: unknown) => (error instanceof Overtaken ? false : Promise.reject(error)));
  // Marks that a crash leaves behind here do no harm, since taking a run in twice changes nothing.
  if (isCommitted)
    for (const batch of rest) await services.entities.transact((transaction) => clearMarks(transaction, batch));
  return isCommitted;
}

class Overtaken extends Error {}

/** A mark that was written again since it was read stands for work that has not been done. */
async function clearMarks(transaction: Transaction, marks: Entity<PendingRun>[]): Promise<void> {
  if (marks.length === 0) return;
  const stored = await transaction.get<PendingRun>(marks.map(({ key }) => key));
  const done = marks.filter(({ document }, at) => isDeepStrictEqual(document, stored[at]?.document));
  transaction.delete(done.map(({ key }) => key));
}

async function putChange(work: ModuleWork, transaction: Transaction, { test, before, after, news }: Change) {
  const { services, module, version } = work;
  transaction.put([testEntity(module, { ...test, version: version + 1 }, summarizeModule(after))]);
  updateTriage(transaction, module, before, after);
  transaction.put([...news.fixedIssues].map((id) => fixedIssueEntity(module, id, services.now())));
  for (const id of news.reopenedIssues) await reopenIssue(transaction, id);
  await putNotifications(services, transaction, news.drafts);
  for (const [id, cases] of news.withdrawnCases) await withdrawCases(transaction, { module, id }, cases);
  for (const id of news.withdrawnNotices) await withdrawNotification(transaction, { module, id });
}
