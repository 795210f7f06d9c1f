import type { Evidence } from '../../cases/rules';
import { findRise, OUTCOMES_KEPT, type Rise } from './flakiness';

/** One or two builds can lack a case by accident. */
const ABSENCES_TO_RETIRE = 3;

/** All that a variant's builds have shown of one case. A build is named by its ordinal in the variant's order. */
export interface CaseRecord {
  /** See `flakiness.ts`. Skips, absences and lab faults leave no letter. */
  outcomes: string;
  /** Complete, unfiltered builds that lacked the case since it was last seen. */
  absences: number;
  lastPassed?: number;
  /** Present while the case is a breakage. */
  streak?: Streak;
  /** The last build of the newest streak that has ended. */
  lastFailed?: number;
  /** The newest clean pass that followed a failure. */
  fix?: number;
  rise?: Rise & { build: number };
}

export interface Streak {
  first: number;
  last: number;
  builds: number;
  /** The newest run in which the case failed, and whether that failure is put down to the lab. */
  runId: string;
  labFault: boolean;
}

const UNSEEN: CaseRecord = { outcomes: '', absences: 0 };

/** The record after one more build. Undefined stands for a case that was never seen, or is retired. */
export function advanceRecord(
  record: CaseRecord | undefined,
  evidence: Evidence,
  build: number,
): CaseRecord | undefined {
  if (evidence.verdict === 'untried') return record;
  if (evidence.verdict === 'absent') {
    return record && record.absences + 1 < ABSENCES_TO_RETIRE
      ? { ...record, absences: record.absences + 1 }
      : undefined;
  }
  const { outcomes, lastPassed, streak, lastFailed, fix, rise: lastRise } = record ?? UNSEEN;
  const rise = lastRise && build - lastRise.build < OUTCOMES_KEPT ? lastRise : undefined;
  const next: CaseRecord = { outcomes, absences: 0, lastPassed, streak, lastFailed, fix, rise };
  const add = (letter: string) => (next.outcomes = (outcomes + letter).slice(-OUTCOMES_KEPT));

  if (evidence.verdict === 'failed') {
    const { runId, labFault } = evidence;
    next.streak = { first: streak?.first ?? build, last: build, builds: (streak?.builds ?? 0) + 1, runId, labFault };
    if (!labFault) add('f');
  } else if (evidence.verdict !== 'skipped') {
    const isClean = evidence.verdict === 'passed';
    add(evidence.verdict === 'flaky' && !evidence.mayBeCopy ? 'k' : 'p');
    next.lastPassed = build;
    next.streak = undefined;
    next.lastFailed = streak?.last ?? lastFailed;
    if (isClean && ((next.lastFailed ?? 0) > (fix ?? 0) || outcomes.endsWith('k'))) next.fix = build;
    // Only the end of a spell of failures can add to the evidence for a rise.
    const found = !rise && (streak || !isClean) ? findRise(next.outcomes) : undefined;
    if (found) next.rise = { ...found, build };
  }
  return next;
}

/**
 * Whether a case is a breakage after `count` builds, by `advanceRecord`. `evidenceAt(0)` is of the oldest. A pass or a
 * failure settles all that came before it, so the builds are read only from the last of these on.
 */
export function isBrokenAfter(count: number, evidenceAt: (build: number) => Evidence): boolean {
  let from = count - 1;
  while (from > 0 && !['passed', 'flaky', 'failed'].includes(evidenceAt(from).verdict)) from--;
  let record: CaseRecord | undefined;
  for (let build = Math.max(from, 0); build < count; build++) record = advanceRecord(record, evidenceAt(build), build);
  return record?.streak !== undefined;
}

export function buildsOfRecord({ lastPassed, streak, lastFailed, fix }: CaseRecord): (number | undefined)[] {
  return [lastPassed, streak?.first, streak?.last, lastFailed, fix];
}
