import { z } from 'zod';
import type { ByteRange } from './bytes';

/** One reported outcome. */
export const Result = z.enum(['pass', 'fail', 'skip', 'exception', 'timeout', 'unknown']);
export type Result = z.infer<typeof Result>;

/** A case's results, folded in order of start. */
export const Verdict = z.enum(['passed', 'failed', 'flaky', 'skipped']);
export type Verdict = z.infer<typeof Verdict>;

/** The name of a failure of the whole test process, outside any class. */
export const PROCESS_FAILURE = 'Test process failure';

export function isFailing(result: Result): boolean {
  return result !== 'pass' && result !== 'skip';
}

export function verdictOfResult(result: Result): Verdict {
  if (isFailing(result)) return 'failed';
  return result === 'pass' ? 'passed' : 'skipped';
}

/** The verdict of `earlier` followed by `later`. It is associative, so runs fold as their results would. */
export function foldVerdicts(earlier: Verdict, later: Verdict): Verdict {
  if (later === 'skipped') return earlier;
  return later === 'passed' && (earlier === 'failed' || earlier === 'flaky') ? 'flaky' : later;
}

/** One case element of a file. */
export interface CaseResult {
  name: string;
  result: Result;
  /** The element itself records a failed attempt before this result. */
  failedBefore?: boolean;
  /** A retry file copied this result from an earlier attempt, so it is no new evidence. */
  copied?: boolean;
  /** The reason for a failure or a skip. */
  message?: string;
  trace?: string;
  durationMs?: number;
  /** Microseconds. Orders the repeats of one case; without it they keep the order of the file. */
  startedAt?: number;
  /**
   * Where the result came from: suite, host, device and so on, always in one order. Results of one name with different
   * origins are different cases, and the parts that differ are added to their names.
   */
  origin?: readonly string[];
  /**
   * What another result of this name and origin is. Without it, a retry. `distinct` is another test, and gets a number.
   * So does `unknown`, unless the upload says that its repeats are retries.
   */
  repeats?: 'distinct' | 'unknown';
  /** Orders the files of one origin that are attempts at the same tests. Without it, 0. */
  attempt?: number;
  /** From 1 to 3, if the file sums up others that may be in the upload too: those without a level or of a lower one. */
  aggregateLevel?: number;
}

/** All that one run says about one case. */
export interface FoldedCase extends Pick<CaseResult, 'copied' | 'message' | 'trace' | 'durationMs'> {
  name: ByteRange;
  verdict: Verdict;
  /** The last result other than a skip, if there is one. */
  result: Result;
  /** Every result, in order, when there was more than one. */
  attempts?: Result[];
}

/** Case elements, before folding. */
export const ResultCounts = z.object({ results: z.int(), pass: z.int(), fail: z.int(), skip: z.int() });
export type ResultCounts = z.infer<typeof ResultCounts>;
