// What is stored of a plan run, so a change here needs a migration. Times are microseconds since the epoch.
import type { HalCoverage } from '../../../model/measurements';
import type { PlanHeader } from '../../../model/report';
import {
  marksOf,
  type Provenance,
  type VariantMarks,
  variantOf,
  type Device,
  type Run,
  type Start,
  type Variant,
} from '../../../model/run';

export type VerdictCounts = Pick<Run, 'passCount' | 'failCount' | 'skipCount' | 'flakyCount'>;

/** What a run or plan run was of. */
export type Tested = Pick<
  Run,
  'type' | 'branch' | 'target' | 'product' | 'build' | 'systemBuild' | 'testBuild' | 'invocation'
> &
  VariantMarks;

/** A run, with as much of it as a plan run's totals and matrix need. */
export interface PlanMember
  extends Variant, VerdictCounts, Start, Pick<Run, 'module' | 'id' | 'incomplete' | 'filtered' | 'resultCount'> {
  /** How long it ran, if its upload says. */
  ms?: number;
}

/** What one upload says of a plan run: all of it, an attempt or a shard. */
export interface Invocation
  extends
    Tested,
    Provenance,
    Pick<Run, 'startedAt' | 'reportedStart' | 'receivedAt' | 'endedAt' | 'links' | 'filtered' | 'retryOf'>,
    Pick<PlanHeader, 'shard' | 'totals'> {
  /** From its content, so that a file and its zip are one invocation. */
  id: string;
  uploadId: string;
  hosts: string[];
  devices: Device[];
  /** At least as many as it had members when it was ingested. */
  modulesTotal: number;
  members: PlanMember[];
  /** Only of a host's plan report: the runs that it names and that have not been found. */
  awaited?: { module: string; startedAt: number }[];
  halApis?: HalCoverage[];
}

export interface PlanContents {
  /** In order of start. */
  invocations: Invocation[];
  /** For each cell that `needsFolding`, by `PlanMatrixCell.key`: the counts once their cases are folded. */
  folded: [key: string, counts: VerdictCounts][];
}

export interface PlanRun extends PlanContents {
  /** Sorts newest first. */
  id: string;
  name: string;
}

/** What lists show of a plan run. Its times are ISO text, and `PlanRunSummary` describes its fields. */
export interface Summary extends Tested, Provenance, VerdictCounts, Pick<Invocation, 'hosts' | 'filtered'> {
  id: string;
  plan: string;
  state: 'passed' | 'failed' | 'incomplete';
  startedAt: string;
  receivedAt?: string;
  endedAt?: string;
  deviceCount: number;
  modulesTotal: number;
  modulesDone: number;
  modulesFailed?: number;
  incomplete?: string;
  attemptCount: number;
  categories: string[];
}

/** What a comparison needs to know of a plan run besides its summary. */
export interface Outline {
  /** Of its last invocation. */
  lastStart: number;
  /** See `whatIsLacking`. */
  lacking?: string;
  /** A host's plan report names runs that have not been found, and may be by now. */
  isAwaiting: boolean;
  /** Equal for plan runs of the same modules and ABIs. */
  modulesDigest: string;
}

/** `steadyRuns` is for `readWithSteadyRuns`. */
export type PlanRunOutline = Summary & Outline & { steadyRuns?: string };

export function memberOf(run: Run): PlanMember {
  const { module, id, startedAt, reportedStart, receivedAt, incomplete, filtered, resultCount } = run;
  const { passCount, failCount, skipCount, flakyCount } = run;
  const counts = { passCount, failCount, skipCount, flakyCount };
  const ms = run.endedAt && Math.max(Math.round((run.endedAt - startedAt) / 1000), 0);
  const start = { startedAt, reportedStart, receivedAt };
  return { module, id, ...start, ...variantOf(run), incomplete, filtered, resultCount, ...counts, ms };
}

export function testedOf(tested: Tested): Tested {
  const { type, branch, target, product, build, systemBuild, testBuild, invocation } = tested;
  return { type, branch, target, product, build, systemBuild, testBuild, invocation, ...marksOf(tested) };
}
