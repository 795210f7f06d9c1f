// What the runs of one plan on one build say, before any waiver. It is stored, but only to spare working it out again.
import type { CountedAttempt } from '../../../model/api/readiness';
import type { Variant } from '../../../model/run';
import type { Mismatch } from './counting';

/** Raise it when the same runs would give other findings, so that stored ones are not used. */
export const FINDINGS_VERSION = 4;

/** One module on one ABI. */
export interface Cell {
  module: string;
  /** As known issues match it. */
  subject: Variant & { product: string; suiteVersion?: string };
}

export interface CaseFailure {
  name: string;
  message?: string;
  cause: string;
  cluster: string;
  runId: string;
  /** Of that run. A filtered run may be of a newer suite than the rest of the cell. */
  suiteVersion?: string;
  failedAttempts: number;
  attempts: number;
}

/** A cell that has failures, or did not run to its end. */
export interface OpenCell extends Cell {
  failures: CaseFailure[];
  /** Failures past the limit. */
  unlisted: number;
  /** `unless` comes from `waysToFinish`. */
  unfinished?: { reason: string; unless: string[][] };
}

export interface Findings {
  attempts: CountedAttempt[];
  /** The newest attempt at the whole plan. Without one, the plan has not run. */
  retry?: CountedAttempt;
  /** The name of the subplan that `retry`'s plan run gives. */
  subplan?: string;
  suite?: string;
  suiteVersion?: string;
  uncounted: (Mismatch & { planRunId: string; startedAt: string })[];
  modulesTotal: number;
  /** Modules that a result counts and none lists, so their names are not known. */
  absent: number;
  /** By `cellKey`: modules that filtered runs added, and that are not known to be among the absent. */
  strays?: string[];
  /** Why the plan is unfinished in a way that no module shows. */
  lacking?: string;
  /** Failures of which only a total was uploaded. */
  unnamed: number;
  /** Listed cases that failed in some attempt, and stand failed on no ABI. */
  recovered: number;
  cells: OpenCell[];
}
