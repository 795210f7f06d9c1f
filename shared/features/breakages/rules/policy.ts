// Decides what a change in one case means: who is told what, what is taken back, and which known issues it ends.
import type { Issue, IssueFinder } from '../../issues/rules';
import { isLater, type BuildOrder, type BuildPlace } from '../../runs/rules';
import { flakinessOf } from './flakiness';
import type { ToldBreakage } from './module-state';
import { endOf, isSameBreakage, type Breakage, type PlacedRecord } from './telling';

/** What is the same for every case in one review of a variant. */
export interface PolicyContext {
  order: BuildOrder;
  findIssues: IssueFinder;
  /** The keys of the builds that gained or lost a run. */
  changedBuilds: ReadonlySet<string>;
  /** Nothing is told of a variant that has gone. */
  retired: boolean;
  /** Of the notification that this review sends, if it has anything to tell. */
  notificationId: string;
  /** Earlier notifications that have not gone out. They are looked for only when a known issue may be new. */
  unsent?: ReadonlySet<string>;
}

/** A case as the last review listed it. It has a notification's ID if it was told. */
export interface OldCase {
  name: string;
  message?: string;
  cluster?: string;
  breakage: Breakage;
  notificationId?: string;
}

export interface BrokenCase {
  name: string;
  message?: string;
  cluster?: string;
  breakage: Breakage;
  /** Its flakiness on another variant explains its streak on this one. */
  flakesElsewhere: boolean;
  /** Set if it was a breakage at the last review too. */
  old?: OldCase;
  /** Set if an earlier breakage of it was told, and has ended without a clean pass. */
  unconfirmed?: ToldBreakage;
}

export type BreakageEvent =
  | { type: 'broken'; broken: BrokenCase }
  | { type: 'fixed'; name: string; cluster?: string; build: BuildPlace }
  /** It has passed, but only on a retry. It is told as fixed at its first clean pass. */
  | { type: 'unconfirmed'; told: ToldBreakage }
  /** It turns out never to have been broken, or is known now, so it leaves its notification if that has not gone out. */
  | { type: 'withdrawn'; name: string; notificationId: string }
  | { type: 'fixed-under-issue'; issueId: string; build: BuildPlace };

export interface Decision {
  /** The known issues that cover the breakage. */
  issues: Issue[];
  /** The notification that told of it, now or before. */
  notificationId?: string;
  events: BreakageEvent[];
}

/** For a case that is a breakage now. */
export function decideBroken(context: PolicyContext, broken: BrokenCase): Decision {
  const { order, findIssues, retired } = context;
  const { name, message, cluster, breakage, old } = broken;
  const issues = findIssues({ name, message, cluster, fixedIn: breakage.fixedIn, brokeIn: breakage.first });
  const endedIssues = old ? issuesEndedByLateFix(context, old, breakage) : [];
  const events = endedIssues.length > 0 ? fixesUnder(idsOf(endedIssues), breakage, breakage.fixedIn!) : [];

  const told = (old && toldOf(old)) ?? broken.unconfirmed;
  const isTold = told?.notificationId && endedIssues.length === 0 && isSameBreakage(order, told, breakage);
  const isSilent = !breakage.isWorthTelling || broken.flakesElsewhere || issues.length > 0 || retired;
  let notificationId = isTold ? told.notificationId : undefined;
  if (notificationId && issues.length > 0 && context.unsent?.has(notificationId)) {
    events.push({ type: 'withdrawn', name, notificationId });
    notificationId = undefined;
  }
  if (!isTold && !isSilent) {
    notificationId = context.notificationId;
    events.push({ type: 'broken', broken });
  }

  // It was fixed and broke again between two reviews. Beside "broken", "fixed" would only confuse.
  if (old && !isSameBreakage(order, old.breakage, breakage)) {
    const ending = decideEnded(context, old, breakage);
    events.push(...ending.filter(({ type }) => !notificationId || (type !== 'fixed' && type !== 'unconfirmed')));
  }
  return { issues, notificationId, events };
}

/** For a breakage that has ended. `now` is undefined if the case has been retired. */
export function decideEnded(context: PolicyContext, old: OldCase, now?: PlacedRecord): BreakageEvent[] {
  const { name, notificationId, breakage } = old;
  const end = endOf(context.order, breakage, now);
  if (end === 'undone') {
    // If the failing build is as it was, the case has only left the module, and what was said of it is true.
    const isUntrue = notificationId && context.changedBuilds.has(breakage.first.key);
    return isUntrue ? [{ type: 'withdrawn', name, notificationId }] : [];
  }
  const issueIds = idsOf(context.findIssues(old));
  if (!notificationId && issueIds.length === 0) return [];
  return decideTold(context, { ...spanOf(old), notificationId, ...(issueIds.length > 0 && { issueIds }) }, now);
}

/** What the end of a breakage means to those who were told of it, and to the known issues that covered it. */
export function decideTold({ order, retired }: PolicyContext, told: ToldBreakage, now?: PlacedRecord): BreakageEvent[] {
  const end = endOf(order, told, now);
  if (end === 'unconfirmed') return [{ type: 'unconfirmed', told }];
  if (end === 'undone') return [];
  const { name, cluster, notificationId, issueIds = [] } = told;
  if (!notificationId || retired) return fixesUnder(issueIds, now!, end);
  return [...fixesOf(issueIds, end), { type: 'fixed', name, cluster, build: end }];
}

/**
 * A pass that arrives late can fall in the middle of a known breakage. The failures after it are then a regression, and
 * the issues that were recorded before it cover them no longer.
 */
function issuesEndedByLateFix({ order, findIssues }: PolicyContext, old: OldCase, { fixedIn }: Breakage): Issue[] {
  const { first, last, fixedIn: earlierFix } = old.breakage;
  if (!fixedIn || !isLater(order, fixedIn, first) || !isLater(order, last, fixedIn)) return [];
  const remaining = findIssues({ ...old, fixedIn });
  return findIssues({ ...old, fixedIn: earlierFix }).filter((issue) => !remaining.includes(issue));
}

/** A flaky case passes often, so its passing fixes no issue, unless it is told as a fix. */
function fixesUnder(issueIds: readonly string[], { record }: PlacedRecord, build: BuildPlace): BreakageEvent[] {
  return issueIds.length === 0 || flakinessOf(record.outcomes).flaky ? [] : fixesOf(issueIds, build);
}

function fixesOf(issueIds: readonly string[], build: BuildPlace): BreakageEvent[] {
  return issueIds.map((issueId) => ({ type: 'fixed-under-issue', issueId, build }));
}

function idsOf(issues: readonly Issue[]): string[] {
  return issues.map(({ id }) => id);
}

function spanOf({ name, cluster, breakage: { first, last } }: OldCase): ToldBreakage {
  return { name, cluster, first, last };
}

function toldOf(old: OldCase): ToldBreakage | undefined {
  return old.notificationId ? { ...spanOf(old), notificationId: old.notificationId } : undefined;
}
