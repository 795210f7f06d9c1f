// What the alert job keeps of a module. It lies in one block, which the module's Test points to.
import type { BuildStatus } from '../../../model/api/tests';
import { type Run, type Variant } from '../../../model/run';
import type { Cause } from '../../cases/rules';
import type { IssueMemory } from '../../issues/rules';
import { type Ordering, type BuildPlace } from '../../runs/rules';
import type { Rise } from './flakiness';

export interface LabFault {
  reason: string;
  /** The failures that are put down to it. */
  caseCount: number;
  runId: string;
  host: string;
}

/** One build of a variant, and the state of its cases after that build. Times are in microseconds. */
export interface BuildState extends BuildPlace {
  systemBuild: string;
  testBuild: string;
  lastStartedAt: number;
  /** The starts of its last few rounds of testing. */
  rounds: number[];
  status: BuildStatus;
  /** The breakages after it, whether or not it ran their cases. */
  failCount: number;
  fault?: LabFault;
  /** Only the newest build has them, and may lack them. They let a retry find the build's runs without a query. */
  runIds?: string[];
  /** The ID of the table of cases, and of the index of their names. */
  table: string;
  names: string;
}

/** The part that depends on nothing but the variant's set of runs. */
export interface VariantHistory {
  variant: Variant;
  ordering: Ordering;
  /** The newest builds, oldest first; never empty. A late run among them is replayed from the build before its own. */
  builds: BuildState[];
  /** Runs up to this build have expired, so every replay starts from here. */
  checkpoint?: BuildState;
}

/** A breakage that was told or had known issues, with the first and last builds in which it failed. */
export interface ToldBreakage {
  name: string;
  cluster?: string;
  notificationId?: string;
  issueIds?: string[];
  first: BuildPlace;
  last: BuildPlace;
}

/** What the triage queue needs of a breakage. */
export interface BriefBreakage {
  name: string;
  cluster: string;
  /** The start of its first failing build. */
  sinceMs: number;
  firstFailedBuild: string;
  lastPassedBuild?: string;
  flaky?: true;
  labFault?: true;
  /** The known issues that cover it. */
  issueIds?: string[];
}

/** Breakages with one cause. */
export interface ModuleCluster extends Cause {
  id: string;
  labFault: boolean;
  count: number;
  knownCount: number;
  example: { module: string; case: string; runId: string; message?: string };
}

export interface FlakyCase extends Variant {
  module: string;
  case: string;
  flakeRate: number;
  flakes: number;
  verdicts: number;
  rise?: Rise;
}

/** What follows from the newest build's table, the known issues, and what has been told. */
export interface VariantReview extends IssueMemory {
  passCount: number;
  failCount: number;
  knownCount: number;
  newCount: number;
  flakyCount: number;
  /** The blocks that list the breakages, in order of name. */
  pages: { id: string; first: string }[];
  /** Those that have ended by a pass on retry in a later build. Their fix is told at the first clean pass. */
  unconfirmed: ToldBreakage[];
  clusters: ModuleCluster[];
  /** Every breakage, unless they are too many or none. */
  brief?: BriefBreakage[];
  flakiest: FlakyCase[];
  /** A hash of the issues that were active and applied to the variant. */
  issuesDigest: string;
  /** The issues that cover at least one breakage. */
  coveringIssues: string[];
  /** Set while the newest build has a lab fault that has been told. */
  toldFault?: { id: string; buildKey: string };
}

export interface VariantState extends VariantHistory, VariantReview {
  retired: boolean;
  /** Its runs had expired before variants had a suite, brand and keys. It joins the variant of the next run. */
  awaitsMarks?: true;
}

export interface Silence {
  usualGapMs: number;
  /** When the module starts to look stale: counted from its newest start. */
  staleAtMs: number;
  /** When to tell so: counted from the last arrival, so that loading old results tells nobody. Absent once told. */
  tellAtMs?: number;
}

/** The newest run of a variant that has no postsubmit run. */
export interface UncountedRun extends Pick<Run, 'type' | 'build' | 'startedAt' | 'failCount'> {
  variant: Variant;
  /** The ID of the index of its cases' names. */
  names: string;
}

export interface ModuleState {
  variants: VariantState[];
  /** Newest first. Absent if there is none. */
  uncounted?: UncountedRun[];
  silence?: Silence;
}

/** One line of a page of breakages. */
export interface BreakageEntry {
  name: string;
  /** An index into the records of the variant's newest table. */
  record: number;
  message?: string;
  cluster: string;
  /** See `Cause.site`. */
  site?: string;
  /** It has not been told because the case flakes on another variant. */
  flakesElsewhere?: true;
  /** Set once it has been told. */
  notificationId?: string;
}

export const NO_STATE: ModuleState = { variants: [] };

export function newestBuild({ builds }: VariantHistory): BuildState {
  return builds.at(-1)!;
}

export function liveVariants({ variants }: ModuleState): VariantState[] {
  return variants.filter(({ retired }) => !retired);
}

export function lastStartOf(variants: readonly VariantHistory[]): number {
  let last = 0;
  for (const { builds } of variants) for (const { lastStartedAt } of builds) last = Math.max(last, lastStartedAt);
  return last;
}
