import { MAX_LISTED, type NotificationDraft } from '../../../model/notification';
import type { Withdrawal } from '../../notifications';
import type { BreakageEntry, VariantState } from '../rules/module-state';
import { readPage } from '../store/module-state';
import type { ModuleWork } from './work';

/** What an update has to tell, and to take back. It is written in the transaction that stores the state. */
export interface News {
  drafts: NotificationDraft[];
  /** By the ID of their notification, the cases that turned out not to be broken. */
  withdrawnCases: Map<string, Withdrawal>;
  withdrawnNotices: string[];
  /** The known issues under which a case was fixed. */
  fixedIssues: Set<string>;
  /** Those whose fix turned out to be none. */
  reopenedIssues: Set<string>;
}

export function noNews(): News {
  return {
    drafts: [],
    withdrawnCases: new Map(),
    withdrawnNotices: [],
    fixedIssues: new Set(),
    reopenedIssues: new Set(),
  };
}

/** Cases must come in order of name. */
export function withdrawCase({ withdrawnCases }: News, { name, notice }: BreakageEntry): void {
  if (!notice) return;
  if (!withdrawnCases.has(notice)) withdrawnCases.set(notice, { names: [], count: 0 });
  const withdrawal = withdrawnCases.get(notice)!;
  // A notification lists its first cases by name, and only counts the rest.
  if (withdrawal.count++ < MAX_LISTED) withdrawal.names.push(name);
}

/** For a variant whose every run was deleted. */
export async function withdrawVariant({ services }: ModuleWork, state: VariantState, news: News): Promise<void> {
  if (state.faultNotice) news.withdrawnNotices.push(state.faultNotice.id);
  for (const { id } of state.pages) {
    for (const entry of await readPage(services.entities, id)) withdrawCase(news, entry);
  }
}
