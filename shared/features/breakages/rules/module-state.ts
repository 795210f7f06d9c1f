// What the alert job keeps of a module. It lies in one block, which the module's Test points to.
import type { Cluster, FlakyCase } from '../../../model/api/breakages';
import type { BuildStatus } from '../../../model/api/tests';
import type { Variant } from '../../../model/run';

export interface LabFault {
  reason: string;
  /** The failures that are put down to it. */
  caseCount: number;
  runId: string;
  host: string;
}

/** One build of a variant, and the state of its cases after that build. Times are in microseconds. */
export interface BuildState {
  key: string;
  build: string;
  systemBuild: string;
  testBuild: string;
  startedAt: number;
  lastStartedAt: number;
  /** The starts of its last few rounds of testing. */
  rounds: number[];
  status: BuildStatus;
  /** The breakages after it, whether or not it ran their cases. */
  failCount: number;
  fault?: LabFault;
  /** The ID of the table of cases, and of the index of their names. */
  table: string;
  names: string;
}

/** The part that depends on nothing but the variant's set of runs. */
export interface VariantHistory {
  variant: Variant;
  /** Every device build is a number. */
  numbered: boolean;
  /** The newest builds, oldest first; never empty. A late run among them is replayed from the build before its own. */
  builds: BuildState[];
  /** Runs up to this build have expired, so every replay starts from here. */
  seal?: BuildState;
}

type BuildPlace = Pick<BuildState, 'key' | 'build' | 'startedAt'>;

/** A breakage that was told, with the first and last builds in which it failed. */
export interface ToldBreakage {
  name: string;
  notice: string;
  first: BuildPlace;
  last: BuildPlace;
}

export type ModuleCluster = Omit<Cluster, 'moduleCount'>;

/** What follows from the newest build's table, the known issues, and what has been told. */
export interface VariantReview {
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
  flakiest: FlakyCase[];
  /** The issues that were active and applied to the variant, as one digest, and the anchor of each. */
  issuesDigest: string;
  anchors: Record<string, BuildPlace | null>;
  /** By issue, the last of the kept builds that fixed a case under it. Its anchor is kept too, in case that is undone. */
  issueFixes?: Record<string, BuildPlace>;
  /** The issues that cover at least one breakage. */
  coveringIssues: string[];
  /** Set while the newest build has a lab fault that has been told. */
  faultNotice?: { id: string; buildKey: string };
}

export interface VariantState extends VariantHistory, VariantReview {
  retired: boolean;
}

/** Times are in milliseconds. */
export interface Silence {
  usualGapMs: number;
  /** When the module starts to look stale: counted from its newest start. */
  staleAt: number;
  /** When to tell so: counted from the last arrival, so that loading old results tells nobody. Absent once told. */
  tellAt?: number;
}

export interface ModuleState {
  variants: VariantState[];
  silence?: Silence;
}

/** One line of a page of breakages. */
export interface BreakageEntry {
  name: string;
  /** An index into the records of the variant's newest table. */
  record: number;
  message?: string;
  cluster: string;
  /** It has not been told because the case flakes on another variant. */
  flakesElsewhere?: true;
  /** The ID of the notification that told of it. */
  notice?: string;
}

export const NO_STATE: ModuleState = { variants: [] };

export function newestBuild({ builds }: VariantHistory): BuildState {
  return builds.at(-1)!;
}

export function liveVariants({ variants }: ModuleState): VariantState[] {
  return variants.filter(({ retired }) => !retired);
}

export function lastStartOf(variants: readonly VariantHistory[]): number {
  return variants.flatMap(({ builds }) => builds).reduce((last, build) => Math.max(last, build.lastStartedAt), 0);
}
