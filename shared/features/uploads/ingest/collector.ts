import { type CaseResult, isFailing, type ResultCounts } from '../../../model/cases';
import { InvalidUpload } from '../../../model/errors';
import { LIMITS } from '../../../model/limits';
import type { Attachment, PlanHeader, ReportSink, RunHeader, RunSink } from '../../../model/report';
import { buildNameOf, bySerial, type CoverageTotals, type Device } from '../../../model/run';
import type { PinnedProject } from '../../../model/sources';
import { quote } from '../../../model/wording';
import type { Entity, Key } from '../../../platform/entities';
import { BlockWriter } from '../../../storage/blocks';
import type { Services } from '../../../storage/services';
import { applyCaseLimits, type CaseSorter, newSorter, packResults } from '../../cases';
import { keepEvidence } from '../../evidence';
import { RunMeasurements } from '../../measurements';
import { correctPlanRuns, type InvocationRef, type NewPlanRun, UploadPlans } from '../../plans';
import { buildEntities, describeRun, deviceEntities, moduleOf, runEntity, runIdOf, type StoredRun } from '../../runs';
import { countsSelfBuilt } from '../store/self-built';
import { getUpload, mayIngest, type StoredUpload, type UploadContents } from '../store/upload';
import { AttachmentBudget } from './attachments';
import { commitRuns, type RunToCommit, UploadDeleted } from './commit-runs';
import { type Occasion, recognizeRuns } from './known-runs';
import { replaceRuns } from './replace-runs';
import { RunDescriber } from './run-describer';
import { sourcesOf } from './sources';

/** Up to here blocks wait in memory, so that nearly any upload that is rejected has stored nothing. */
const MAX_STAGED_BYTES = 48_000_000;
/** Of the runs, plan runs and warnings that an upload's record lists. */
const MAX_LISTED = 100;
const MAX_WARNING_LENGTH = 500;

interface OpenRun {
  cases: CaseSorter;
  measurements: RunMeasurements;
  resultCount: number;
  attachments?: Attachment[];
}

/** Its entities are made at the commit, when its ID is sure. */
interface PackedRun {
  run: StoredRun;
  devices: Device[];
  measurementEntities(runKey: Key): Entity[];
}

export interface Committed {
  contents: UploadContents;
  runs: StoredRun[];
  attachments?: Map<StoredRun, Attachment[]>;
  /** Files were passed over, and a failure or a sharded run may need them. */
  mayHaveLogs?: boolean;
  invocations: InvocationRef[];
  /** Plan runs and builds that are to be put with the Upload. */
  remaining: Entity[];
  newPlanRun?: NewPlanRun;
}

/** Takes what a reader finds in one upload and packs it. Nothing is visible before `commit`. */
export class Collector implements ReportSink {
  /** With the lab's choice, once a run has needed it. */
  private readonly upload: StoredUpload & { countsSelfBuilt?: boolean };
  private readonly blocks: BlockWriter;
  private readonly plans: UploadPlans;
  private readonly describer = new RunDescriber((header) => this.describe(header));
  private readonly closed: { run: OpenRun; header: RunHeader }[] = [];
  /** By module and ID, since an upload can hold one run twice. */
  private readonly packed = new Map<string, PackedRun>();
  private readonly attachments = new Map<StoredRun, Attachment[]>();
  private readonly attachmentBudget = new AttachmentBudget((message) => this.warn(message));
  private readonly modules = new Set<string>();
  private readonly abis = new Set<string | undefined>();
  /** The first module that a file named, where the parameter `module` replaces it. */
  private replacedModule?: string;
  private files: UploadContents['files'];
  private readonly manifests: PinnedProject[][] = [];
  private sources: UploadContents['sources'];
  private readonly warnings = new Set<string>();
  private readonly counts: ResultCounts = { results: 0, pass: 0, fail: 0, skip: 0 };

  constructor(
    private readonly services: Services,
    upload: StoredUpload,
    /** All is written again, even what seems to be stored as it should. */
    private readonly isRebuild = false,
  ) {
    this.upload = { ...upload };
    this.blocks = new BlockWriter(services, MAX_STAGED_BYTES, isRebuild ? 0 : undefined);
    this.plans = new UploadPlans(services, this.upload, this.blocks, (message) => this.warn(message));
  }

  openRun(): RunSink {
    const repeatsAreRetries = this.upload.parameters.repeats === 'retries';
    const run: OpenRun = {
      cases: newSorter(this.services.entities),
      measurements: new RunMeasurements(),
      resultCount: 0,
    };
    return {
      addCase: (result) => {
        this.count(run, result, 1);
        applyCaseLimits(result, run.resultCount, this.counts.results);
        if (repeatsAreRetries && result.repeats === 'unknown') result.repeats = undefined;
        run.cases.add(result);
      },
      attach: (attachment) => {
        const admitted = this.attachmentBudget.admit(attachment);
        if (admitted) (run.attachments ??= []).push(admitted);
      },
      addProfilingPoint: (point) => run.measurements.addProfilingPoint(point),
      addCoverage: (record) => run.measurements.addCoverage(record),
      settleCoverage: (isKept) => run.measurements.settleCoverage(isKept),
      addHalCoverage: (coverage) => run.measurements.addHalCoverage(coverage),
      close: (header) => {
        const module = moduleOf(header, this.upload);
        this.refuseMergedModules(header);
        if (this.modules.add(module).size > LIMITS.modulesInUpload) {
          throw new InvalidUpload('The upload has more than the limit of 10,000 modules.');
        }
        if (this.abis.add(header.devices?.[0]?.abi).size > LIMITS.abisInUpload) {
          throw new InvalidUpload('The upload has more than the limit of 100 ABIs.');
        }
        this.closed.push({ run, header: { ...header, module } });
      },
    };
  }

  addPlan(plan: PlanHeader): void {
    this.plans.add(plan);
  }

  addManifest(projects: PinnedProject[]): void {
    // Two are enough to know that there are several.
    if (this.manifests.length < 2) this.manifests.push(projects);
  }

  /** Once the whole upload has been read. It may still be refused here. */
  async end(): Promise<void> {
    await this.drain();
    const runs = [...this.packed.values()].map(({ run }) => run);
    this.sources = sourcesOf(this.blocks, this.upload.parameters, this.manifests, runs, (message) =>
      this.warn(message),
    );
  }

  warn(message: string): void {
    if (this.warnings.size < MAX_LISTED) this.warnings.add(message.slice(0, MAX_WARNING_LENGTH));
  }

  noteFiles(read: readonly string[], passedOver: number): void {
    const listed = read.slice(0, MAX_LISTED).map((name) => name.slice(0, MAX_WARNING_LENGTH));
    this.files = { read: listed, readCount: read.length, passedOver };
  }

  async drain(): Promise<void> {
    for (const { run, header } of this.closed.splice(0)) await this.pack(run, header);
  }

  /** Call it only once the whole upload has been read and found sound. */
  async commit(occasion: Occasion): Promise<Committed> {
    await this.drain();
    await this.blocks.flush();
    const runs = [...this.packed.values()].map(({ run }) => run);
    const known = await recognizeRuns(this.services, this.upload, runs, occasion);
    for (const [run, { stored }] of known) await keepEvidence(this.services, stored, run);
    const plans = await this.plans.identify((run) => known.get(run)?.stored);
    const entries = [...this.packed.values()].map(entitiesOf);
    const releaseIds = async (error: unknown): Promise<never> => {
      // The deletion knew nothing of the IDs that have just been claimed.
      if (error instanceof UploadDeleted) await correctPlanRuns(this.services, [], { id: '', plans });
      throw error;
    };
    await commitRuns(this.services, this.upload, entries).catch(releaseIds);
    const replacements = entries.flatMap((entry) => {
      const { stored, isReplaced } = known.get(entry.run.document!) ?? {};
      return isReplaced ? { ...entry, stored: stored! } : [];
    });
    await replaceRuns(this.services, replacements, this.isRebuild);
    const contents = {
      runTypes: [...new Set(runs.map(({ type }) => type))].sort(),
      counts: this.counts,
      coverage: totalCoverage(runs),
      runCount: runs.length,
      flakyCount: runs.reduce((sum, run) => sum + run.flakyCount, 0) || undefined,
      runs: runs.slice(0, MAX_LISTED).map(({ module, id }) => ({ module, id })),
      plans: plans.slice(0, MAX_LISTED),
      files: this.files,
      sources: this.sources,
      warnings: [...this.warnings],
    };
    const { reports, newPlanRun, invocations } = await this.plans
      .commit(async (transaction) => {
        if (!mayIngest(await getUpload(transaction, this.upload.id), this.upload)) throw new UploadDeleted();
      })
      .catch(releaseIds);
    const builds = buildEntities(runs);
    // A build is listed by its last upload, which a repeat must not take the place of.
    const listed = occasion.isRepeat ? await this.services.entities.get(builds.map(({ key }) => key)) : [];
    return {
      contents,
      runs,
      attachments: this.attachments,
      mayHaveLogs: Boolean(this.files?.passedOver) && [...this.packed.values()].some(needsLogs),
      invocations,
      newPlanRun,
      remaining: [...reports, ...builds.filter((_, at) => !listed[at])],
    };
  }

  private count(run: OpenRun, { result }: CaseResult, step: 1 | -1): void {
    const { counts } = this;
    run.resultCount += step;
    counts.results += step;
    if (isFailing(result)) counts.fail += step;
    else if (result === 'pass') counts.pass += step;
    else counts.skip += step;
  }

  /** Under one name, a pass in one module would fold with a failure of the same case in another. */
  private refuseMergedModules({ module, plan }: RunHeader): void {
    const given = this.upload.parameters.module;
    // Version 0.1.0 took such uploads. Reading one again must not take its runs away.
    if (this.upload.runCount) return;
    // The run of the files that name no module comes with the given name, and belongs to no plan.
    if (given === undefined || (module === given && !plan)) return;
    this.replacedModule ??= module;
    if (module === this.replacedModule) return;
    const modules = `${quote(this.replacedModule)} and ${quote(module)}`;
    throw new InvalidUpload(
      `The upload names several modules, such as ${modules}, and the parameter "module" would merge them. Leave it out.`,
    );
  }

  private async describe(header: RunHeader) {
    const describe = () => describeRun(header, this.upload, (message) => this.warn(message));
    const described = describe();
    if (!described.isOwnBuild) return described;
    if ((this.upload.countsSelfBuilt ??= await countsSelfBuilt(this.services.entities))) return describe();
    this.warn(
      `The build ${quote(buildNameOf(described.facts))} is self-built, so its runs are local and change no count. To count such builds, choose so once under Settings, Builds, or upload with type=postsubmit (--type postsubmit).`,
    );
    return described;
  }

  private async pack(open: OpenRun, header: RunHeader): Promise<void> {
    const { cases, measurements } = open;
    const { devices, facts } = await this.describer.describe(header);
    const { columns, verdicts, digest } = await packResults(this.services.entities, cases, this.blocks, (dropped) =>
      this.count(open, dropped, -1),
    );
    if (cases.unknownRepeat !== undefined) {
      this.warn(
        `Several cases have one name, such as ${quote(cases.unknownRepeat)}, and are numbered as different tests. If they are retries, upload with repeats=retries (--repeats retries).`,
      );
    }
    const measured = await measurements.pack(this.blocks);
    await this.blocks.drain();
    const run: StoredRun = {
      id: '',
      // A copy, which keeps no piece of the file in memory.
      module: structuredClone(header.module),
      passCount: verdicts.passed + verdicts.flaky,
      failCount: verdicts.failed,
      skipCount: verdicts.skipped,
      flakyCount: verdicts.flaky,
      resultCount: open.resultCount,
      cases: columns,
      uploadIds: [this.upload.id],
      ...measured.totals,
      ...facts,
    };
    run.id = runIdOf(run, devices, [digest, measured.digest]);
    if (this.packed.has(run.id + run.module)) return;
    if (open.attachments) this.attachments.set(run, open.attachments);
    this.plans.join(run, devices, header.plan);
    this.packed.set(run.id + run.module, {
      run,
      devices,
      measurementEntities: measured.children,
    });
  }
}

function needsLogs({ run, devices }: PackedRun): boolean {
  return run.failCount + run.flakyCount > 0 || bySerial(devices).length > devices.length;
}

function entitiesOf({ run, devices, measurementEntities }: PackedRun): RunToCommit {
  const entity = runEntity(run, devices);
  return { run: entity, children: [...deviceEntities(entity.key, devices), ...measurementEntities(entity.key)] };
}

function totalCoverage(runs: readonly StoredRun[]): CoverageTotals {
  const sum = (field: keyof CoverageTotals) => runs.reduce((total, run) => total + (run.coverage?.[field] ?? 0), 0);
  return { files: sum('files'), lines: sum('lines'), covered: sum('covered') };
}
