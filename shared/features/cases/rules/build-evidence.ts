// What the runs of one build say of each case, as one 32-bit number a case. Zero is a case that no run had.
import { isCopied, verdictOfCode } from '../../../model/case-code';
import { compareStarts, ownStartOf, type Run, type Start } from '../../../model/run';
import { compareSuites } from '../../../model/versions';
import { foldResult } from './fold-result';

/**
 * What one build says of a case. `untried` is an absence from a build that did not set out to run, or finish, all.
 * `mayBeCopy` marks a pass that a retry may have copied from before the failure, and so shows no flakiness.
 */
export type Evidence =
  | { verdict: 'passed' | 'skipped' | 'absent' | 'untried' }
  | { verdict: 'flaky'; mayBeCopy: boolean }
  | { verdict: 'failed'; runId: string; labFault: boolean };

const VERDICTS = [undefined, 'passed', 'skipped', 'flaky', 'failed'] as const;
const VERDICT_BITS = 0b111;
const PASSED = VERDICTS.indexOf('passed');
const FAILED = VERDICTS.indexOf('failed');
const HAS_PASSED = 0b1000;
const LAB_FAULT = 0b10000;
const MAY_BE_COPY = 0b100000;
/** The bits from here up hold, for a failed case, the index of the last run in which it failed. */
const RUN_SHIFT = 6;

/** A result for the table below: its verdict's bits, and the three flags of `NextResult`. */
const DEVICE_LOST = 0b1000;
const IS_SUSPECT = 0b10000;
const RETRIES_OTHER_RUN = 0b100000;
const RESULT_OF_CODE = Uint8Array.from(
  { length: 256 },
  (_, code) => VERDICTS.indexOf(verdictOfCode(code)) | (isCopied(code) ? IS_SUSPECT : 0),
);

const STATE_BITS = (1 << RUN_SHIFT) - 1;
const UNCHANGED = 0xff;
/** What `foldResult` answers for each result and state, since a build has millions of cases. 0 until first needed. */
const FOLDED = new Uint8Array(2 * RETRIES_OTHER_RUN * (STATE_BITS + 1));

function foldBits(state: number, result: number): number {
  const earlier = {
    verdict: VERDICTS[state & VERDICT_BITS],
    hasPassed: (state & HAS_PASSED) !== 0,
    labFault: (state & LAB_FAULT) !== 0,
    mayBeCopy: (state & MAY_BE_COPY) !== 0,
  };
  const folded = foldResult(earlier, {
    verdict: VERDICTS[result & VERDICT_BITS]!,
    deviceLost: (result & DEVICE_LOST) !== 0,
    isSuspect: (result & IS_SUSPECT) !== 0,
    retriesOtherRun: (result & RETRIES_OTHER_RUN) !== 0,
  });
  if (folded === earlier) return UNCHANGED;
  const { verdict, hasPassed, labFault, mayBeCopy } = folded;
  return (
    VERDICTS.indexOf(verdict) |
    (hasPassed ? HAS_PASSED : 0) |
    (labFault ? LAB_FAULT : 0) |
    (mayBeCopy ? MAY_BE_COPY : 0)
  );
}

/** A run, with its cases placed among those of the variant. */
export interface PlacedRun {
  /** The build's runs in order of start, and this one's index among them. */
  runs: readonly Attempt[];
  index: number;
  codes: Uint8Array;
  /** Where each of its cases lies in the variant; undefined when the two have the same cases. */
  places?: Int32Array;
  /** Marks, with a 1, the failures that say that the device was lost. */
  lost?: Uint8Array;
}

/** Folds one more run into `evidence`, in place. */
export function addRun(evidence: Uint32Array, { runs, index, codes, places, lost }: PlacedRun): void {
  const suspect = mayHideFailures(runs, index) ? IS_SUSPECT : 0;
  const { retryOf } = runs[index]!;
  const isOtherRun = (run: Attempt) => retryOf.length > 0 && !retryOf.includes(ownStartOf(run));
  const flagsByFailedRun = Uint8Array.from(runs, (run) => suspect | (isOtherRun(run) ? RETRIES_OTHER_RUN : 0));
  for (let at = 0; at < codes.length; at++) {
    const place = places ? places[at]! : at;
    const earlier = evidence[place]!;
    const state = earlier & STATE_BITS;
    const result =
      RESULT_OF_CODE[codes[at]!]! | flagsByFailedRun[runIndexOf(earlier)]! | (lost?.[at] ? DEVICE_LOST : 0);
    const folded = (FOLDED[(result << RUN_SHIFT) | state] ||= foldBits(state, result));
    if (folded !== UNCHANGED) evidence[place] = isFailure(folded) ? folded | (index << RUN_SHIFT) : folded;
  }
}

export const CLEAN_PASS = PASSED | HAS_PASSED;

/** Whether some of the cases passed, and none failed. */
export function ranClean(groups: readonly Uint32Array[]): boolean {
  const has = (holds: (evidence: number) => unknown) => groups.some((cases) => cases.some(holds));
  return has((evidence) => evidence & HAS_PASSED) && !has(isFailure);
}

export function isFailure(evidence: number): boolean {
  return (evidence & VERDICT_BITS) === FAILED;
}

export function isOwnFailure(evidence: number): boolean {
  return (evidence & (VERDICT_BITS | LAB_FAULT)) === FAILED;
}

export function asLabFault(evidence: number): number {
  return evidence | LAB_FAULT;
}

export function runIndexOf(evidence: number): number {
  return evidence >>> RUN_SHIFT;
}

/** `isWhole` says that the build ran every case that the module has. */
export function decodeEvidence(evidence: number, runIds: readonly string[], isWhole: boolean): Evidence {
  const verdict = VERDICTS[evidence & VERDICT_BITS] ?? (isWhole ? 'absent' : 'untried');
  if (verdict === 'flaky') return { verdict, mayBeCopy: (evidence & MAY_BE_COPY) !== 0 };
  if (verdict !== 'failed') return { verdict };
  return { verdict, runId: runIds[runIndexOf(evidence)]!, labFault: !isOwnFailure(evidence) };
}

export type Attempt = Start & Pick<Run, 'retryOf' | 'incomplete' | 'filtered' | 'resultCount' | 'suiteVersion'>;

/**
 * Most retries do not mark the passes that they copied. That matters only when another run came between a retry and
 * its first attempt: a failure there must not look cured by a copy. `runs` are in order of start.
 */
function mayHideFailures(runs: readonly Attempt[], index: number): boolean {
  const { retryOf } = runs[index]!;
  const isOwn = runs.slice(0, retryOf.length > 0 ? index : 0).map((run) => retryOf.includes(ownStartOf(run)));
  return isOwn.includes(true) && isOwn.includes(false, isOwn.indexOf(true));
}

/** The newest incomplete run that no retry, and no complete run of as much, has made good. */
export function unfinishedRun<R extends Attempt>(runs: readonly R[]): R | undefined {
  const makesGood = (other: R, run: R) =>
    other.retryOf.includes(ownStartOf(run)) ||
    (!other.incomplete &&
      !other.filtered &&
      other.resultCount >= run.resultCount &&
      (compareSuites(other, run) || compareStarts(other, run)) > 0);
  return runs.findLast((run) => run.incomplete && !runs.some((other) => makesGood(other, run)));
}

/** Whether a case that these runs lack can be taken not to exist. A run of only measurements has no say. */
export function isWholeBuild(runs: readonly Attempt[]): boolean {
  return !unfinishedRun(runs) && runs.some(({ filtered, resultCount }) => !filtered && resultCount > 0);
}
