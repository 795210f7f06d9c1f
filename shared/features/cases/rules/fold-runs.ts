// Counts over several runs: the attempts, shards and repeats of a build.
import type { VerdictCounts } from '../../../model/api/plans';
import type { Verdict } from '../../../model/cases';
import { compareText } from '../../../model/lists';
import { compareStarts, ownStartOf, type Run, type Start } from '../../../model/run';
import { compareSuites } from '../../../model/versions';
import { decodeEvidence } from './build-evidence';

/** Undefined for a case that no run had. */
export function verdictOfEvidence(evidence: number): Verdict | undefined {
  const { verdict } = decodeEvidence(evidence, [], true);
  return verdict === 'absent' || verdict === 'untried' ? undefined : verdict;
}

export function countVerdicts(evidence: Uint32Array): VerdictCounts {
  const counts = { passed: 0, failed: 0, skipped: 0, flaky: 0, absent: 0 };
  for (let from = 0, to = 0; from < evidence.length; from = to) {
    while (to < evidence.length && evidence[to] === evidence[from]) to++;
    counts[verdictOfEvidence(evidence[from]!) ?? 'absent'] += to - from;
  }
  const { passed, failed, skipped, flaky } = counts;
  return { passCount: passed + flaky, failCount: failed, skipCount: skipped, flakyCount: flaky };
}

export function sumCounts(parts: readonly VerdictCounts[]): VerdictCounts {
  const sum = (field: keyof VerdictCounts) => parts.reduce((total, part) => total + part[field], 0);
  return {
    passCount: sum('passCount'),
    failCount: sum('failCount'),
    skipCount: sum('skipCount'),
    flakyCount: sum('flakyCount'),
  };
}

/** Leaves out the attempts that a retry among them has taken the place of. The last to start always stays. */
export function withoutSuperseded<Attempt extends Pick<Run, 'startedAt' | 'reportedStart' | 'retryOf'>>(
  attempts: readonly Attempt[],
): Attempt[] {
  const retried = new Set(attempts.flatMap(({ retryOf }) => retryOf));
  const lastStart = attempts.reduce((last, attempt) => Math.max(last, ownStartOf(attempt)), 0);
  return attempts.filter((attempt) => !retried.has(ownStartOf(attempt)) || ownStartOf(attempt) === lastStart);
}

/** The order in which the results of runs fold. */
export function byStart(left: Start & Pick<Run, 'id'>, right: typeof left): number {
  return compareStarts(left, right) || compareText(left.id, right.id);
}

/** For the runs of one device build. A newer release of the suite has the last word, whenever it ran. */
export function bySuiteAndStart(
  left: Parameters<typeof byStart>[0] & { suiteVersion?: string },
  right: typeof left,
): number {
  return compareSuites(left, right) || byStart(left, right);
}
