// What is kept of a plan run. Times are microseconds since the epoch.
import type { VerdictCounts } from './api/plans';
import type { HalCoverage } from './measurements';
import type { PlanHeader } from './report';
import type { Device, Run, Variant } from './run';

/** What a run or plan run was of. */
export type Tested = Pick<Run, 'type' | 'branch' | 'target' | 'product' | 'build' | 'systemBuild' | 'testBuild'>;

/** The name by which a build is asked for; empty when the upload names none. */
export function buildNameOf({ build, testBuild }: Pick<Run, 'build' | 'testBuild'>): string {
  return build || testBuild;
}

/** A run, with as much of it as a plan run's totals and matrix need. */
export interface PlanMember
  extends
    Variant,
    VerdictCounts,
    Pick<Run, 'module' | 'id' | 'startedAt' | 'reportedStart' | 'incomplete' | 'filtered' | 'resultCount'> {}

/** What one upload says of a plan run: all of it, an attempt or a shard. */
export interface Invocation
  extends
    Tested,
    Pick<Run, 'startedAt' | 'reportedStart' | 'endedAt' | 'links' | 'filtered' | 'retryOf'>,
    Pick<PlanHeader, 'suite' | 'suiteVersion' | 'shard' | 'totals'> {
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
  /** For each cell with several runs, by `PlanMatrixCell.key`: the counts once their cases are folded. */
  folded: [key: string, counts: VerdictCounts][];
}

export interface PlanRun extends PlanContents {
  /** Sorts newest first. */
  id: string;
  name: string;
}

export function memberOf(run: Run): PlanMember {
  const { module, id, startedAt, reportedStart, branch, target, abi, incomplete, filtered, resultCount } = run;
  const { passCount, failCount, skipCount, flakyCount } = run;
  const counts = { passCount, failCount, skipCount, flakyCount };
  return { module, id, startedAt, reportedStart, branch, target, abi, incomplete, filtered, resultCount, ...counts };
}

export function testedOf({ type, branch, target, product, build, systemBuild, testBuild }: Tested): Tested {
  return { type, branch, target, product, build, systemBuild, testBuild };
}
