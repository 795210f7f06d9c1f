// Which failures a known issue covers.
import type { IssueNote } from '../../../model/api/known-issues';
import { VARIANT_PARTS, type Variant } from '../../../model/run';
import { matcherOf } from '../../../model/wildcard';
import { isLater, type BuildOrder, type BuildPlace } from '../../runs/rules';
import type { Issue } from './issue';

export function noteOf({ id, note, link, author }: Issue): IssueNote {
  return { id, note, link, author };
}

export function appliesTo(issue: Issue, module: string, variant: Variant): boolean {
  return matcherOf(issue.module)(module) && VARIANT_PARTS.every((part) => matcherOf(issue[part])(variant[part] ?? ''));
}

/** What a variant remembers of known issues, by their IDs. */
export interface IssueMemory {
  /** The variant's newest build when the issue was recorded; null if it had none. */
  knownSince: Record<string, BuildPlace | null>;
  /** The build that last fixed a case under the issue, for as long as that fix can be undone. */
  issueFixes?: Record<string, BuildPlace>;
}

export interface Failure {
  name: string;
  message?: string;
  /** The build that last fixed the case, and the one in which it broke again. */
  fixedIn?: BuildPlace;
  brokeIn?: BuildPlace;
}

export type IssueFinder = (failure: Failure) => Issue[];

/** `issues` apply to the variant. One that the variant does not remember is newer than every build. */
export function issueFinder(issues: readonly Issue[], memory: IssueMemory | undefined, order: BuildOrder): IssueFinder {
  const tests = issues.map((issue) => {
    const [hasName, hasReason] = [matcherOf(issue.case), matcherOf(issue.reason, { anywhere: true })];
    const since = memory?.knownSince[issue.id];
    const endedIn = issue.fixedAt ? memory?.issueFixes?.[issue.id] : undefined;
    // A failure that follows a fix is a regression, which nobody knew of when they recorded the issue.
    const isRegression = ({ fixedIn, brokeIn }: Failure) =>
      (fixedIn && since !== undefined && isLater(order, fixedIn, since)) ||
      (brokeIn && endedIn && isLater(order, brokeIn, endedIn));
    return (failure: Failure) => hasName(failure.name) && hasReason(failure.message ?? '') && !isRegression(failure);
  });
  return (failure) => issues.filter((_, at) => tests[at]!(failure));
}
