import type { IssueNote, IssuePatterns, KnownIssue } from '../../../model/api/known-issues';
import type { Variant } from '../../../model/run';
import { matcherOf } from '../../../model/wildcard';
import { isLater, type BuildOrder, type BuildPlace } from '../../runs/rules';

export type Issue = Omit<KnownIssue, 'status'>;

export function statusOf({ fixedAt, expiresAt }: Issue, now: number): KnownIssue['status'] {
  if (fixedAt) return 'fixed';
  return expiresAt && Date.parse(expiresAt) <= now ? 'expired' : 'active';
}

export function noteOf({ id, note, link, author }: Issue): IssueNote {
  return { id, note, link, author };
}

export function appliesTo(issue: IssuePatterns, module: string, variant: Variant): boolean {
  const parts = ['branch', 'target', 'abi'] as const;
  return matcherOf(issue.module)(module) && parts.every((part) => matcherOf(issue[part])(variant[part]));
}

/** For each issue's ID, the variant's newest build when the issue was recorded; null if it had none. */
export type IssueAnchors = Record<string, BuildPlace | null>;

export interface Failure {
  name: string;
  message?: string;
  /** The build that last fixed the case. An issue that is older than that fix no longer covers it. */
  fixedIn?: BuildPlace;
}

export type IssueFinder = (failure: Failure) => Issue[];

/** `issues` are active, and apply to the variant. One without an anchor is newer than every build. */
export function issueFinder(issues: readonly Issue[], anchors: IssueAnchors, order: BuildOrder): IssueFinder {
  const tests = issues.map((issue) => {
    const [hasName, hasReason] = [matcherOf(issue.case), matcherOf(issue.reason, { anywhere: true })];
    const anchor = anchors[issue.id];
    const isSpent = (fixedIn?: BuildPlace) => fixedIn && anchor !== undefined && isLater(order, fixedIn, anchor);
    return ({ name, message = '', fixedIn }: Failure) => hasName(name) && hasReason(message) && !isSpent(fixedIn);
  });
  return (failure) => issues.filter((_, at) => tests[at]!(failure));
}
