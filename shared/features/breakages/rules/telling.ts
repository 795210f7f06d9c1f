// What a change in a case's record means to the people who follow it.
import { isLater, type BuildOrder, type BuildPlace } from '../../runs/rules';
import { advanceRecord, type CaseRecord } from './case-record';
import type { Records } from './case-table';
import { flakinessOf, isExplainedBy, isImplausible } from './flakiness';

/** A record, with the builds that its ordinals stand for. */
export interface PlacedRecord {
  record: CaseRecord;
  builds: Record<number, BuildPlace>;
}

/** Whether a breakage is more than a flake or a lab fault. A known issue may still silence it. */
function isWorthTelling({ streak, outcomes }: CaseRecord): boolean {
  return streak !== undefined && isImplausible(outcomes);
}

/** Whether the streak is one that the case's flakiness explains. */
export function isFlaking({ outcomes }: CaseRecord): boolean {
  return flakinessOf(outcomes).flaky && !isImplausible(outcomes);
}

/** A few tell as much as many would, and each costs a table to read. */
const MAX_SIBLINGS = 8;

/** Those of a module's other variants that are asked whether a case flakes. */
export function siblingsToAsk<V extends { retired: boolean; flakyCount: number }>(others: readonly V[]): V[] {
  return others.filter(({ retired, flakyCount }) => flakyCount > 0 && !retired).slice(0, MAX_SIBLINGS);
}

/** Whether the open streak of `outcomes` looks like the flakes that the case has, and is not having, on a sibling. */
function flakesLike(outcomes: string, sibling: CaseRecord): boolean {
  return !sibling.streak && isExplainedBy(outcomes, flakinessOf(sibling.outcomes));
}

/** As `flakesLike`. Having failed there too since the streak began speaks against it. */
export function flakesElsewhere(order: BuildOrder, here: PlacedRecord, { record, builds }: PlacedRecord): boolean {
  const failedThere = record.fix !== undefined && isLater(order, builds[record.fix]!, spanOf(here).first);
  return !failedThere && flakesLike(here.record.outcomes, record);
}

/** The record by whose flakiness the job would stay silent if the case failed in the variant's next build. */
export function excuseForFailure(own: CaseRecord | undefined, siblings: readonly CaseRecord[]): CaseRecord | undefined {
  const failed = advanceRecord(own, { verdict: 'failed', runId: '', labFault: false }, Infinity)!;
  return isFlaking(failed) ? own : siblings.find((sibling) => flakesLike(failed.outcomes, sibling));
}

/** The fix that ends known issues for a case. A flaky case is not fixed by passing, as it often does. */
export function lastFix({ record, builds }: PlacedRecord): BuildPlace | undefined {
  return record.fix !== undefined && !isFlaking(record) ? builds[record.fix] : undefined;
}

/** The first and last builds of a streak. */
export interface Span {
  first: BuildPlace;
  last: BuildPlace;
}

function spanOf({ record: { streak }, builds }: PlacedRecord): Span {
  return { first: builds[streak!.first]!, last: builds[streak!.last]! };
}

/** A record with an open streak, and what follows from it. */
export interface Breakage extends PlacedRecord, Span {
  isWorthTelling: boolean;
  /** See `lastFix`. */
  fixedIn?: BuildPlace;
}

export function breakageOf(placed: PlacedRecord): Breakage {
  return { ...placed, ...spanOf(placed), isWorthTelling: isWorthTelling(placed.record), fixedIn: lastFix(placed) };
}

/** By the index of a record. Hundreds of thousands of cases can share one, so each is worked out once. */
export function breakagesOf({ records, builds }: Records): (index: number) => Breakage {
  const known = new Array<Breakage | undefined>(records.length);
  return (index) => (known[index] ??= breakageOf({ record: records[index]!, builds }));
}

/** Whether two streaks of one case overlap. A late run can move either end, and makes no new breakage by that. */
export function isSameBreakage(order: BuildOrder, before: Span, after: Span): boolean {
  return !isLater(order, after.first, before.last);
}

/**
 * What became of a breakage that has ended: the build that fixed it, `unconfirmed` while the case has since passed only
 * on retries, or `undone` if no failure is left of it, because retries passed or its runs or its case were removed.
 */
export function endOf(order: BuildOrder, { first }: Span, after?: PlacedRecord): BuildPlace | 'unconfirmed' | 'undone' {
  if (after?.record.lastFailed === undefined) return 'undone';
  const { record, builds } = after;
  if (isLater(order, first, builds[after.record.lastFailed]!)) return 'undone';
  return record.fix !== undefined && isLater(order, builds[record.fix]!, first) ? builds[record.fix]! : 'unconfirmed';
}
