import {
  foldVerdicts,
  isFailing,
  verdictOfResult,
  type CaseResult,
  type FoldedCase,
  type Verdict,
} from '../../../model/cases';
import { appendedCrashes, withCrash } from './crashes';
import { explainFailure } from './reasons';

/** A case that is repeated more often keeps its verdict, and the results of only this many of its last attempts. */
const MAX_ATTEMPTS_KEPT = 1000;

type Attempt = Omit<CaseResult, 'name'> & Pick<FoldedCase, 'name'>;

function inOrder<Each extends Omit<CaseResult, 'name'>>(results: readonly Each[]): readonly Each[] {
  if (results.length === 1) return results;
  const isTimed = results.every(({ startedAt }) => startedAt !== undefined);
  return results.toSorted(
    (left, right) => (left.attempt ?? 0) - (right.attempt ?? 0) || (isTimed ? left.startedAt! - right.startedAt! : 0),
  );
}

function verdictAfter(earlier: Verdict, { failedBefore, result }: Omit<CaseResult, 'name'>): Verdict {
  return foldVerdicts(failedBefore ? 'failed' : earlier, verdictOfResult(result));
}

export function verdictOfResults(results: readonly CaseResult[]): Verdict {
  return inOrder(results).reduce(verdictAfter, 'skipped');
}

/** Folds the results of one case, given in the order of their file. The last failure's text is kept. */
export function foldResults(results: readonly Attempt[]): FoldedCase {
  const ordered = inOrder(results);
  let verdict: Verdict = 'skipped';
  let last = ordered[0]!;
  let explained: Attempt | undefined;
  for (const attempt of ordered) {
    verdict = verdictAfter(verdict, attempt);
    if (attempt.result !== 'skip' || last.result === 'skip') last = attempt;
    if ((attempt.failedBefore || isFailing(attempt.result)) && (attempt.message || attempt.trace)) explained = attempt;
  }
  const { message, trace } = explained ?? last;
  const [crash] = appendedCrashes(trace || message);
  return {
    name: last.name,
    verdict,
    result: verdict === 'failed' && !isFailing(last.result) ? 'fail' : last.result,
    copied: last.copied,
    message: crash ? withCrash(explainFailure(message, trace), crash) : explainFailure(message, trace),
    // The run's ID is of the trace if there is one, and must not depend on how signatures are made.
    trace: crash ? trace || message : trace,
    durationMs: last.durationMs,
    attempts: ordered.length > 1 ? ordered.slice(-MAX_ATTEMPTS_KEPT).map(({ result }) => result) : undefined,
  };
}
