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
}

/** A case as the last review listed it. It has a notification's ID if it was told. */
export interface OldCase {
  name: string;
  message?: string;
  breakage: Breakage;
  notificationId?: string;
}

export interface BrokenCase {
  name: string;
  message?: string;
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
  | { type: 'fixed'; name: string; build: BuildPlace }
  /** It has passed, but only on a retry. It is told as fixed at its first clean pass. */
  | { type: 'unconfirmed'; told: ToldBreakage }
  /** It turns out never to have been broken, so it leaves its notification if that has not gone out. */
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
  const { name, message, breakage, old } = broken;
  const issues = findIssues({ name, message, fixedIn: breakage.fixedIn, brokeIn: breakage.first });
  const endedIssues = old ? issuesEndedByLateFix(context, old, breakage) : [];
  const events = endedIssues.length > 0 ? fixesUnder(endedIssues, breakage, breakage.fixedIn!) : [];

  const told = (old && toldOf(old)) ?? broken.unconfirmed;
  const isTold = told && endedIssues.length === 0 && isSameBreakage(order, told, breakage);
  const isSilent = !breakage.isWorthTelling || broken.flakesElsewhere || issues.length > 0 || retired;
  let notificationId = isTold ? told.notificationId : undefined;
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
  const told = toldOf(old);
  return [
    ...(end === 'unconfirmed' ? [] : fixesUnder(context.findIssues(old), now!, end)),
    ...(told ? decideTold(context, told, now) : []),
  ];
}

/** What those who were told of a breakage hear of its end. */
export function decideTold({ order, retired }: PolicyContext, told: ToldBreakage, now?: PlacedRecord): BreakageEvent[] {
  const end = endOf(order, told, now);
  if (end === 'unconfirmed') return [{ type: 'unconfirmed', told }];
  return end === 'undone' || retired ? [] : [{ type: 'fixed', name: told.name, build: end }];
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

/** A flaky case passes often, so its passing fixes no issue. */
function fixesUnder(issues: readonly Issue[], { record }: PlacedRecord, build: BuildPlace): BreakageEvent[] {
  if (issues.length === 0 || flakinessOf(record.outcomes).flaky) return [];
  return issues.map(({ id }) => ({ type: 'fixed-under-issue', issueId: id, build }));
}

function toldOf({ name, notificationId, breakage: { first, last } }: OldCase): ToldBreakage | undefined {
  return notificationId ? { name, notificationId, first, last } : undefined;
}
