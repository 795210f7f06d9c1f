// What a reader makes of an upload. Times are microseconds since the epoch; what the file does not say is left out.
import type { CaseResult } from './cases';
import type { CoverageRecord, HalCoverage, ProfilingPoint } from './measurements';
import type { PinnedProject } from './sources';
import type { Device, Provenance, Run, RunType } from './run';

/** The upload's parameters are applied later, over these. */
export interface RunHeader extends Partial<
  Pick<
    Run,
    | 'startedAt'
    | 'endedAt'
    | 'systemBuild'
    | 'testBuild'
    | 'host'
    | 'links'
    | 'incomplete'
    | 'filtered'
    | 'scope'
    | 'retryOf'
  >
> {
  module: string;
  /** The first decides the variant. */
  devices?: Partial<Device>[];
  /** Only where the format has a rule of its own; otherwise the build decides. */
  type?: RunType;
  /** The invocation that the run belongs to: the same object for all its runs. */
  plan?: PlanHeader;
}

/** One invocation of a suite. */
export interface PlanHeader
  extends
    Provenance,
    Pick<
      RunHeader,
      | 'startedAt'
      | 'endedAt'
      | 'systemBuild'
      | 'testBuild'
      | 'host'
      | 'links'
      | 'filtered'
      | 'retryOf'
      | 'devices'
      | 'type'
    > {
  name: string;
  suite?: string;
  /** Set when the plan was split over several invocations, each of which writes a file. The index starts at 0. */
  shard?: { index: number; count: number };
  /** Its command only listed the cases. */
  ranNothing?: boolean;
  /** The file's own claim, which also counts modules that never started. */
  modulesTotal?: number;
  /** A host's plan report names runs of other uploads, which may arrive before or after it. */
  members?: { module: string; startedAt: number }[];
  /** The HAL APIs that the plan could have covered. */
  halApis?: HalCoverage[];
  /** A suite result has totals and no runs. */
  totals?: { passCount: number; failCount: number; modulesDone: number; bootFailed: boolean; categories: string[] };
}

/** What a report holds or names as a failure's evidence. It is no part of the result, nor of the run's ID. */
export interface Attachment {
  case: string;
  /** The case's origin, with slashes. */
  place?: string;
  name: string;
  text?: string;
  /** The text is its whole suite's. */
  isShared?: boolean;
  /** On the test host. */
  path?: string;
  url?: string;
}

/** Methods throw `InvalidUpload` past a limit on cases, modules or names. Failure text is cut here, not by readers. */
export interface RunSink {
  addCase(result: CaseResult): void;
  attach?(attachment: Attachment): void;
  addProfilingPoint(point: ProfilingPoint): void;
  addCoverage(record: CoverageRecord): void;
  /** Keeps or drops the coverage added since the last call. Whatever is unsettled when the run closes is kept. */
  settleCoverage(isKept: boolean): void;
  addHalCoverage(coverage: HalCoverage): void;
  /** Ends the run. The header comes last because some formats say who they are only at their end. */
  close(header: RunHeader): void;
}

export interface ReportSink {
  /** Several runs may be open at once. */
  openRun(): RunSink;
  /** Adds a plan run even if no run points to it. */
  addPlan(plan: PlanHeader): void;
  /** The Git projects of the upload's build. */
  addManifest(projects: PinnedProject[]): void;
  /** Tells the uploader, in a sentence, of a part that was left out while the rest was kept. */
  warn(message: string): void;
  /** Tells the uploader which files were read, and how many were not. */
  noteFiles(read: readonly string[], passedOver: number): void;
  /** A reader awaits this after each piece of input, which lets the sink pack what it holds. */
  drain(): Promise<void>;
}

/** The raw upload. It can be read more than once, and in part, as a zip needs. */
export interface UploadSource {
  size: number;
  /** `end` is exclusive. */
  read(range?: { start: number; end: number }): AsyncIterable<Buffer>;
}
