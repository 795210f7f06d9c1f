// The life of a known issue as a whole. `docs/architecture.md` draws it.
import { shortened } from '../../../model/notification';

/** Every pattern that is given must match. */
export interface IssueFields {
  cluster?: string;
  module?: string;
  case?: string;
  branch?: string;
  target?: string;
  abi?: string;
  suite?: string;
  brand?: string;
  keys?: string;
  reason?: string;
  note: string;
  link?: string;
  expiresAt?: string;
  /** Accepted for release. It does not end when its cases pass. */
  waiver?: boolean;
  /** Each is a list of patterns, between commas. */
  product?: string;
  suiteVersion?: string;
}

/** Who made an issue a waiver, and when. */
export interface Grant {
  grantedBy?: string;
  grantedAt?: string;
}

/** `by` is absent for what the alert job did. */
export interface IssueChange {
  at: string;
  by?: string;
  action: 'edited' | 'fixed' | 'reopened';
  fields?: { field: string; from?: string; to?: string }[];
}

/** It is stored as it is. Times are ISO text. */
export interface Issue extends IssueFields, Grant {
  id: string;
  author: string;
  createdAt: string;
  fixedAt?: string;
  /** From then on it is like a new issue, and covers the failures that came back after their fix. */
  reopenedAt?: string;
  /** Oldest first. */
  history?: IssueChange[];
}

export type IssueEvent = { nowMs: number } & (
  | { type: 'edited'; fields: IssueFields; by: string }
  | { type: 'reopened'; by: string }
  /** A case under it was fixed, and the alert job has since brought the other modules up to date. */
  | { type: 'case-fixed'; coversOthers: boolean }
  /** The run that fixed a case under it was deleted, or the case failed later in the same build. */
  | { type: 'fix-undone' }
);

/** Every job reads the active issues, so their history is kept short. */
const CHANGES_KEPT = 50;
const VALUE_LENGTH = 300;

/** What people can edit. */
export function fieldsOf(issue: Issue): IssueFields {
  const { id, author, createdAt, fixedAt, reopenedAt, history, grantedBy, grantedAt, ...fields } = issue;
  return fields;
}

/** The issue after an event. It is the same object if the event changes nothing. */
export function advanceIssue(issue: Issue, event: IssueEvent): Issue {
  const { id, author, createdAt, fixedAt, reopenedAt } = issue;
  const at = new Date(event.nowMs).toISOString();
  const noted = (next: Issue, action: IssueChange['action']): Issue => {
    const fields = differences(fieldsOf(issue), fieldsOf(next));
    if (action === 'edited' && fields.length === 0) return issue;
    const change = { at, by: 'by' in event ? event.by : undefined, action, ...(fields.length > 0 && { fields }) };
    return { ...next, history: [...(issue.history ?? []), change].slice(-CHANGES_KEPT) };
  };
  switch (event.type) {
    case 'edited': {
      const { grantedBy, grantedAt } = issue.waiver ? issue : { grantedBy: event.by, grantedAt: at };
      const life = event.fields.waiver ? { grantedBy, grantedAt } : { fixedAt };
      return noted({ ...event.fields, id, author, createdAt, reopenedAt, ...life }, 'edited');
    }
    case 'reopened': {
      const unfixed = { ...issue, fixedAt: undefined, reopenedAt: at };
      const hasExpired = statusOf(unfixed, event.nowMs) === 'expired';
      return noted(hasExpired ? { ...unfixed, expiresAt: undefined } : unfixed, 'reopened');
    }
    case 'case-fixed':
      return fixedAt || event.coversOthers || issue.waiver ? issue : noted({ ...issue, fixedAt: at }, 'fixed');
    case 'fix-undone':
      return fixedAt ? noted({ ...issue, fixedAt: undefined }, 'reopened') : issue;
  }
}

function differences(before: IssueFields, after: IssueFields): NonNullable<IssueChange['fields']> {
  const textOf = (value?: string | boolean) => (value ? shortened(String(value), VALUE_LENGTH) : undefined);
  return (Object.keys({ ...before, ...after }) as (keyof IssueFields)[])
    .filter((field) => (before[field] || '') !== (after[field] || ''))
    .map((field) => ({ field, from: textOf(before[field]), to: textOf(after[field]) }));
}

/** What variants remember an issue under. Reopening changes it, so that they take the issue for a new one. */
export function memoryKeyOf({ id, reopenedAt }: Issue): string {
  return reopenedAt ? `${id}@${reopenedAt}` : id;
}

export function issueIdOf(memoryKey: string): string {
  return memoryKey.split('@', 1)[0]!;
}

/** Expiry is no event, since it follows from the clock. */
export function statusOf({ fixedAt, expiresAt }: Issue, nowMs: number): 'active' | 'expired' | 'fixed' {
  if (fixedAt) return 'fixed';
  return expiresAt && Date.parse(expiresAt) <= nowMs ? 'expired' : 'active';
}
