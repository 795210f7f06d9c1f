// What the runs of one build say of each case, as one 32-bit number a case. Zero is a case that no run had.
import { isCopied, verdictOfCode } from '../../../model/case-code';
import { foldVerdicts, type Verdict } from '../../../model/cases';
import { ownStartOf, type Run } from '../../../model/run';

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

const bitsOf = (verdict: Verdict) => VERDICTS.indexOf(verdict);
const BITS_OF_CODE = Uint8Array.from({ length: 256 }, (_, code) => bitsOf(verdictOfCode(code)));
const FOLDED = VERDICTS.map((earlier) => VERDICTS.map((later) => bitsOf(foldVerdicts(earlier ?? 'skipped', later!))));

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
  const distrustPasses = mayHideFailures(runs, index);
  const { retryOf } = runs[index]!;
  // A retry is sure to have run a case again only if one of its own attempts failed it.
  const isUnrelated = (run: number) => retryOf.length > 0 && !retryOf.includes(ownStartOf(runs[run]!));
  for (let at = 0; at < codes.length; at++) {
    const place = places ? places[at]! : at;
    const earlier = evidence[place]!;
    const code = codes[at]!;
    const verdict = BITS_OF_CODE[code]!;
    if (verdict === FAILED) {
      // A lost device does not excuse a case that had failed of its own accord.
      if (lost?.[at] && isOwnFailure(earlier)) continue;
      evidence[place] = FAILED | (earlier & HAS_PASSED) | (lost?.[at] ? LAB_FAULT : 0) | (index << RUN_SHIFT);
    } else if (verdict === PASSED && earlier & HAS_PASSED && (distrustPasses || isCopied(code))) {
      continue;
    } else {
      // A pass after a lost device shows no flakiness of the case.
      const known = verdict === PASSED && earlier & LAB_FAULT ? 0 : earlier & VERDICT_BITS;
      const folded = FOLDED[known]![verdict]!;
      if (folded === FAILED) continue;
      const mayBeCopy =
        known === FAILED ? verdict === PASSED && isUnrelated(runIndexOf(earlier)) : earlier & MAY_BE_COPY;
      evidence[place] = folded | (VERDICTS[folded] === 'skipped' ? 0 : HAS_PASSED) | (mayBeCopy ? MAY_BE_COPY : 0);
    }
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

export type Attempt = Pick<Run, 'startedAt' | 'reportedStart' | 'retryOf' | 'incomplete' | 'filtered' | 'resultCount'>;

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
    (!other.incomplete && !other.filtered && other.resultCount >= run.resultCount && other.startedAt > run.startedAt);
  return runs.findLast((run) => run.incomplete && !runs.some((other) => makesGood(other, run)));
}

/** Whether a case that these runs lack can be taken not to exist. A run of only measurements has no say. */
export function isWholeBuild(runs: readonly Attempt[]): boolean {
  return !unfinishedRun(runs) && runs.some(({ filtered, resultCount }) => !filtered && resultCount > 0);
}
