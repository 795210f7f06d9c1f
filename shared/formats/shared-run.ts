import { groupBy } from '../model/lists';
import type { ProfilingPoint } from '../model/measurements';
import { commonFolder } from '../model/paths';
import type { PlanHeader, ReportSink, RunSink } from '../model/report';
import type { Device } from '../model/run';
import { counted, quote, quotePath } from '../model/wording';

/** The one run of an upload's files that name no module: all but those of the xTS suites. */
export class SharedRun {
  private opened?: RunSink;
  private startedAt?: number;
  private endedAt?: number;
  private title?: string;
  private incomplete?: string;
  private listsCases = false;
  /** Why the upload has results that no run has. */
  private missing?: string;
  private readonly invocations: { plan: PlanHeader; missing?: string }[] = [];
  private caseCount = 0;
  /** Two of each are enough to know that there are several. */
  private readonly hosts = new Set<string>();
  private readonly devices = new Set<string>();
  /** The devices of the first file that names each build. */
  private readonly builds = new Map<string, Partial<Device>[]>();
  /** Held to the end, since only then is it known which names several programs use. */
  private readonly benchmarks: { program: string; point: ProfilingPoint }[] = [];

  constructor(private readonly sink: ReportSink) {}

  get run(): RunSink {
    return (this.opened ??= this.sink.openRun());
  }

  /** If `read` throws, the run is as it was before. */
  async addCoverageFile(read: () => Promise<void>): Promise<void> {
    const before = this.opened;
    try {
      await read();
      this.opened?.settleCoverage(true);
    } catch (error) {
      this.opened?.settleCoverage(false);
      this.opened = before;
      throw error;
    }
  }

  /** `program` is the path of what ran them, or empty if the file does not say. */
  addBenchmarks(program: string, points: Iterable<ProfilingPoint>): void {
    this.opened ??= this.sink.openRun();
    for (const point of points) this.benchmarks.push({ program: program.replaceAll('\\', '/'), point });
  }

  /** The run spans all the times that it is told of. */
  noteTime(startedAt: number | undefined, durationMs?: number): void {
    if (startedAt === undefined) return;
    this.startedAt = Math.min(this.startedAt ?? startedAt, startedAt);
    if (durationMs === undefined) return;
    const endedAt = startedAt + Math.round(durationMs * 1000);
    if (Number.isSafeInteger(endedAt)) this.endedAt = Math.max(this.endedAt ?? endedAt, endedAt);
  }

  noteHost(host: string | undefined): void {
    if (host && this.hosts.size < 2) this.hosts.add(host);
  }

  noteDevice(device: string): void {
    if (device && this.devices.size < 2) this.devices.add(device);
  }

  /** The first device decides the variant. If the files disagree on its build, the run has none. */
  noteBuild(devices: Partial<Device>[]): void {
    const key = JSON.stringify({ ...devices[0], serial: undefined });
    if (!this.builds.has(key) && this.builds.size < 2) this.builds.set(key, devices);
  }

  /** An xTS result of the same upload. The other files beside it are taken to be of its build. */
  noteInvocation(plan: PlanHeader, fileName: string, failures: { declared: number; listed: number }): void {
    const { declared, listed } = failures;
    const missing =
      declared > listed
        ? `The Summary of ${quotePath(fileName)} counts ${counted(declared, 'failure')}, and its modules list ${listed || 'none'}.`
        : undefined;
    if (missing) this.sink.warn(missing);
    this.invocations.push({ plan, missing });
  }

  /** What a file calls itself: the module's name when the upload has neither a `module` nor a file name. */
  noteTitle(title: string | undefined): void {
    this.title ||= title;
  }

  /** Called at the end of each file of test results. */
  noteCases(count: number): void {
    this.listsCases = true;
    this.caseCount += count;
  }

  markIncomplete(reason: string): void {
    this.incomplete ??= reason;
  }

  /** The upload has results that the run lacks, so it is incomplete even if no other file adds to it. */
  noteMissingResults(reason: string): void {
    this.missing ??= reason;
    this.markIncomplete(reason);
    this.sink.warn(reason);
  }

  noteUnlistedFailures(fileName: string, suite: string, declared: number): void {
    const where = suite ? `The suite ${quote(suite)} in ${quotePath(fileName)}` : quotePath(fileName);
    this.noteMissingResults(`${where} declares ${counted(declared, 'failure')} and lists none.`);
  }

  /** `count` is how many more tests the file declares than it lists, and may be none, fewer or `NaN`. */
  noteUnlistedTests(fileName: string, count: number): void {
    if (count > 0)
      this.noteMissingResults(`${quotePath(fileName)} declares ${counted(count, 'test')} that it does not list.`);
  }

  /** `isGiven` says that `module` is the upload's parameter, which renames an xTS result's module too. */
  close(module: string | undefined, isGiven = false): void {
    const name = module || this.title || 'unnamed';
    this.leavePlansIncomplete(name, isGiven);
    if (!this.opened && !this.listsCases && (!this.missing || this.invocations.length > 0)) return;
    this.flushBenchmarks();
    // A runner that found nothing to run must not look green, nor retire the module's cases.
    if (this.listsCases && this.caseCount === 0) this.markIncomplete('The results list no cases.');
    if (!module) this.sink.warn(`The upload names no module, so it is filed under ${JSON.stringify(name)}.`);
    // As the target, a device keeps its results apart from those that other devices upload.
    const target = onlyOne(this.devices);
    const { startedAt, endedAt, incomplete } = this;
    const devices = target ? [{ target }] : onlyOne(new Set(this.builds.values()));
    const build = this.listsCases && onlyOne(new Set(this.invocations.map(({ plan }) => plan.devices?.[0]?.build)));
    const ofBuild = build && !devices?.[0]?.build ? [{ ...devices?.[0], build }] : devices;
    if (this.builds.size > 1) this.sink.warn('The files name several builds, so the run takes none from them.');
    this.run.close({ module: name, startedAt, endedAt, incomplete, host: onlyOne(this.hosts), devices: ofBuild });
  }

  /** Nothing says which module the missing results are of, so each invocation that may lack them gets one more. */
  private leavePlansIncomplete(module: string, isGiven: boolean): void {
    for (const { plan, missing = this.missing } of this.invocations) {
      if (!missing) continue;
      const { startedAt, systemBuild, testBuild, host, retryOf, devices } = plan;
      const tested = { startedAt, systemBuild, testBuild, host, retryOf, devices };
      this.sink.openRun().close({ ...tested, module, plan: isGiven ? undefined : plan, incomplete: missing });
    }
  }

  private flushBenchmarks(): void {
    for (const namesakes of groupBy(this.benchmarks, ({ point }) => point.name).values()) {
      const programs = [...new Set(namesakes.map(({ program }) => program))];
      const folder = commonFolder(programs);
      for (const { program, point } of namesakes) {
        const label = programs.length > 1 && program.slice(folder.length);
        this.run.addProfilingPoint(label ? { ...point, name: `${point.name} [${label}]` } : point);
      }
    }
  }
}

function onlyOne<Value>(values: Set<Value>): Value | undefined {
  return values.size === 1 ? [...values][0] : undefined;
}
