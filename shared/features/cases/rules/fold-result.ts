// How one more run of a build changes what the build says of a case.
import { foldVerdicts, type Verdict } from '../../../model/cases';

export interface CaseSoFar {
  /** Undefined until a run has the case. */
  verdict?: Verdict;
  hasPassed: boolean;
  /** It failed because the device was lost. */
  labFault: boolean;
  /** It is flaky only by a pass that a retry may have copied from before the failure. */
  mayBeCopy: boolean;
}

export interface NextResult {
  verdict: Verdict;
  deviceLost: boolean;
  /** A pass may have been copied from an earlier attempt, and not run again. */
  isSuspect: boolean;
  /** The run is a retry, and the case's last failure was in none of its own attempts. So it need not have run it. */
  retriesOtherRun: boolean;
}

/** Answers `earlier` itself if the result adds nothing, so that a failure stays with the run that had it. */
export function foldResult(earlier: CaseSoFar, next: NextResult): CaseSoFar {
  const { hasPassed } = earlier;
  const hasFailed = earlier.verdict === 'failed';
  if (next.verdict === 'failed') {
    // A lost device does not excuse a case that had failed of its own accord.
    if (next.deviceLost && hasFailed && !earlier.labFault) return earlier;
    return { verdict: 'failed', hasPassed, labFault: next.deviceLost, mayBeCopy: false };
  }
  const passes = next.verdict === 'passed';
  if (passes && hasPassed && next.isSuspect) return earlier;
  // A pass after a lost device shows no flakiness of the case.
  const known = passes && earlier.labFault ? undefined : earlier.verdict;
  const verdict = foldVerdicts(known ?? 'skipped', next.verdict);
  if (verdict === 'failed') return earlier;
  const mayBeCopy = known === 'failed' ? passes && next.retriesOtherRun : earlier.mayBeCopy;
  return { verdict, hasPassed: verdict !== 'skipped', labFault: false, mayBeCopy };
}
