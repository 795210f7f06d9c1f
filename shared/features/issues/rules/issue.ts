// The life of a known issue as a whole. `docs/architecture.md` draws it.

/** Every pattern that is given must match. */
export interface IssueFields {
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

/** It is stored as it is. Times are ISO text. */
export interface Issue extends IssueFields, Grant {
  id: string;
  author: string;
  createdAt: string;
  fixedAt?: string;
}

export type IssueEvent =
  | { type: 'edited'; fields: IssueFields; grant?: Grant }
  /** A case under it was fixed, and the alert job has since brought the other modules up to date. */
  | { type: 'case-fixed'; coversOthers: boolean; nowMs: number }
  /** The run that fixed a case under it was deleted, or the case failed later in the same build. */
  | { type: 'fix-undone' };

/** The issue after an event. It is the same object if the event changes nothing. */
export function advanceIssue(issue: Issue, event: IssueEvent): Issue {
  const { id, author, createdAt, fixedAt } = issue;
  switch (event.type) {
    case 'edited': {
      const { grantedBy, grantedAt } = issue.waiver ? issue : (event.grant ?? {});
      const life = event.fields.waiver ? { grantedBy, grantedAt } : { fixedAt };
      return { ...event.fields, id, author, createdAt, ...life };
    }
    case 'case-fixed':
      return fixedAt || event.coversOthers || issue.waiver
        ? issue
        : { ...issue, fixedAt: new Date(event.nowMs).toISOString() };
    case 'fix-undone':
      return fixedAt ? { ...issue, fixedAt: undefined } : issue;
  }
}

/** Expiry is no event, since it follows from the clock. */
export function statusOf({ fixedAt, expiresAt }: Issue, nowMs: number): 'active' | 'expired' | 'fixed' {
  if (fixedAt) return 'fixed';
  return expiresAt && Date.parse(expiresAt) <= nowMs ? 'expired' : 'active';
}
