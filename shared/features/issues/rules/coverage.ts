// Which failures a known issue covers.
import type { IssueNote } from '../../../model/api/known-issues';
import { productOfTarget } from '../../../model/product';
import { VARIANT_PARTS, type Variant } from '../../../model/run';
import { matcherOf as exactMatcherOf } from '../../../model/wildcard';
import { isLater, type BuildOrder, type BuildPlace } from '../../runs/rules';
import { memoryKeyOf, type Issue } from './issue';

/** People paste patterns with stray spaces, so those around a name do not count. */
export function matcherOf(pattern = '*'): (text: string) => boolean {
  const matches = exactMatcherOf(pattern.trim());
  return (text) => matches(text.trim());
}

/** In a message, any run of white space is as good as another. */
function reasonMatcher(pattern: string | undefined): (message: string) => boolean {
  if (pattern === undefined) return () => true;
  const squeezed = (text: string) => text.replace(/\s{2,}|[^\S ]/g, ' ');
  const matches = exactMatcherOf(squeezed(pattern).trim(), { anywhere: true });
  return (message) => matches(squeezed(message));
}

export function noteOf({ id, note, link, author, waiver, grantedBy, grantedAt }: Issue): IssueNote {
  return { id, note, link, author, ...(waiver && { waiver, grantedBy, grantedAt }) };
}

/** A run has a product and a suite version. A bare variant has neither, but its target begins with the product. */
export type Subject = Variant & { product?: string; suiteVersion?: string };

/** The job asks this of every issue and variant, and most issues give few patterns. */
export function appliesTo(issue: Issue, module: string, subject: Subject): boolean {
  return (
    (issue.module === undefined || matcherOf(issue.module)(module)) &&
    VARIANT_PARTS.every((part) => issue[part] === undefined || matcherOf(issue[part])(subject[part] ?? '')) &&
    (issue.product === undefined || isAmong(issue.product, subject.product || productOfTarget(subject.target))) &&
    (issue.suiteVersion === undefined || isAmong(issue.suiteVersion, subject.suiteVersion ?? ''))
  );
}

/** Gives, in their order, those of `issues` whose pattern for the module matches. It reads each pattern once. */
export function issuesByModule(issues: readonly Issue[]): (module: string) => Issue[] {
  const matchers = issues.map((issue) => matcherOf(issue.module));
  return (module) => issues.filter((_, at) => matchers[at]!(module));
}

function isAmong(patterns: string, text: string): boolean {
  return patterns.split(',').some((pattern) => matcherOf(pattern)(text));
}

/** What a variant remembers of known issues, by their IDs. */
export interface IssueMemory {
  /** The variant's newest build when the issue was recorded, by `memoryKeyOf`; null if it had none. */
  knownSince: Record<string, BuildPlace | null>;
  /** The build that last fixed a case under the issue, for as long as that fix can be undone. */
  issueFixes?: Record<string, BuildPlace>;
}

export interface Failure {
  name: string;
  message?: string;
  /** Without it, no issue that names a cluster matches. */
  cluster?: string;
  /** The build that last fixed the case, and the one in which it broke again. */
  fixedIn?: BuildPlace;
  brokeIn?: BuildPlace;
}

export type IssueFinder = (failure: Failure) => Issue[];

/** Tests a failure against an issue's cluster, and its patterns for the case and the message. */
export function failureMatcher(issue: Issue): (failure: Pick<Failure, 'name' | 'message' | 'cluster'>) => boolean {
  const [hasName, hasReason] = [matcherOf(issue.case), reasonMatcher(issue.reason)];
  return ({ name, message = '', cluster }) =>
    (issue.cluster ?? cluster) === cluster && hasName(name) && hasReason(message);
}

/** Where only one issue is shown beside a failure, it is the waiver. */
export function waiversFirst(issues: readonly Issue[]): Issue[] {
  return issues.toSorted((left, right) => Number(right.waiver ?? false) - Number(left.waiver ?? false));
}

/** `applying` apply to the variant. One that the variant does not remember is newer than every build. */
export function issueFinder(
  applying: readonly Issue[],
  memory: IssueMemory | undefined,
  order: BuildOrder,
): IssueFinder {
  const issues = waiversFirst(applying);
  const tests = issues.map((issue) => {
    const matches = failureMatcher(issue);
    if (issue.waiver) return matches;
    const since = memory?.knownSince[memoryKeyOf(issue)];
    const endedIn = issue.fixedAt ? memory?.issueFixes?.[issue.id] : undefined;
    // A failure that follows a fix is a regression, which nobody knew of when they recorded the issue.
    const isRegression = ({ fixedIn, brokeIn }: Failure) =>
      (fixedIn && since !== undefined && isLater(order, fixedIn, since)) ||
      (brokeIn && endedIn && isLater(order, brokeIn, endedIn));
    return (failure: Failure) => matches(failure) && !isRegression(failure);
  });
  return (failure) => issues.filter((_, at) => tests[at]!(failure));
}
