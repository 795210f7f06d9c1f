// A VTS host's `DashboardPostMessage`. The tables give the field numbers of AOSP's VtsReportMessage.proto.
import type { CaseResult } from '../../model/cases';
import { InvalidUpload } from '../../model/errors';
import type { PlanHeader, ReportSink, RunHeader, RunSink } from '../../model/report';
import type { Device, RunType } from '../../model/run';
import { quote } from '../../model/wording';
import { Occurrences } from '../case-text';
import { coverageOf, halCoverageOf, profilingPointOf } from './measurements';
import type { Message } from './message';

const POST = { report: 2, planReport: 3 };
const REPORT = {
  module: 2,
  device: 4,
  build: 5,
  host: 7,
  case: 11,
  profiling: 21,
  start: 101,
  end: 102,
  coverage: 103,
  apiCoverage: 104,
  log: 1001,
  link: 1011,
};
const CASE = { name: 1, result: 11, start: 21, end: 22, coverage: 31, profiling: 41, systrace: 42, log: 101 };
const DEVICE = {
  productType: 1,
  product: 2,
  target: 11,
  build: 12,
  branch: 21,
  buildAlias: 22,
  abi: 51,
  bitness: 52,
  serial: 101,
};
const PLAN = { module: 11, moduleStart: 12, name: 21, partnerReport: 31, halApi: 41 };
const BUILD_ID = 1;
const HOST_NAME = 1;
const URL = 1;
const SYSTRACE_URL = 21;

/** In the order of their enum numbers. */
const RESULTS = ['unknown', 'pass', 'fail', 'skip', 'exception', 'timeout'] as const;
const BYTES_BETWEEN_DRAINS = 64 * 1024;

export async function readHostReport(post: Message, sink: ReportSink): Promise<void> {
  const faults: string[] = [];
  let kept = 0;
  for (const report of post.messages(POST.report)) {
    const module = report.text(REPORT.module);
    if (module) {
      await new ModuleReport(module, report, sink).read();
      kept++;
    } else {
      faults.push('A report names no module.');
    }
  }
  for (const report of post.messages(POST.planReport)) {
    const plan = planOf(report);
    if (typeof plan === 'string') {
      faults.push(plan);
    } else {
      sink.addPlan(plan);
      kept++;
    }
  }
  if (kept === 0) throw new InvalidUpload(faults[0] ?? 'The message holds no report.');
  for (const fault of new Set(faults)) sink.warn(`${fault} It was left out.`);
}

class ModuleReport {
  private readonly run: RunSink;
  private readonly links = new Set<string>();
  /** They come after the run's own links, which must not be the ones that are cut. */
  private readonly caseLogs = new Set<string>();

  constructor(
    private readonly module: string,
    private readonly report: Message,
    private readonly sink: ReportSink,
  ) {
    this.run = sink.openRun();
  }

  async read(): Promise<void> {
    const { report, run } = this;
    await this.readCases();
    this.readMeasurements(report, REPORT);
    for (const entry of report.messages(REPORT.apiCoverage)) {
      const coverage = halCoverageOf(entry);
      if (this.isUsable(coverage, 'A HAL coverage entry')) run.addHalCoverage(coverage);
    }
    for (const url of [...urlsOf(report, REPORT.log), ...urlsOf(report, REPORT.link)]) this.links.add(url);
    run.close({ module: this.module, links: [...new Set([...this.links, ...this.caseLogs])], ...headerOf(report) });
    await this.sink.drain();
  }

  private async readCases(): Promise<void> {
    // Hosts do not list retries, so a name that comes again is another test, whose pass must not hide a failure.
    const occurrences = new Occurrences();
    let bytesRead = 0;
    for (const entry of this.report.messages(REPORT.case)) {
      const result = caseOf(entry, occurrences);
      this.run.addCase(result);
      if (entry.has(CASE.profiling) || entry.has(CASE.coverage)) this.readMeasurements(entry, CASE, result.name);
      if (entry.has(CASE.log)) for (const url of urlsOf(entry, CASE.log)) this.caseLogs.add(url);
      if (entry.has(CASE.systrace)) {
        const [url] = entry.message(CASE.systrace).texts(SYSTRACE_URL);
        if (url) this.links.add(url);
      }
      bytesRead += entry.size;
      if (bytesRead < BYTES_BETWEEN_DRAINS) continue;
      await this.sink.drain();
      bytesRead = 0;
    }
  }

  private readMeasurements(owner: Message, fields: { profiling: number; coverage: number }, testCase?: string): void {
    for (const entry of owner.messages(fields.profiling)) {
      const point = profilingPointOf(entry, testCase);
      if (this.isUsable(point, 'A profiling point')) this.run.addProfilingPoint(point);
    }
    for (const entry of owner.messages(fields.coverage)) {
      const record = coverageOf(entry);
      if (this.isUsable(record, 'A coverage entry')) this.run.addCoverage(record);
    }
  }

  private isUsable<Entry extends object>(entry: Entry | string, what: string): entry is Entry {
    if (typeof entry === 'string') this.sink.warn(`${what} of ${quote(this.module)} was left out: ${entry}.`);
    return typeof entry !== 'string';
  }
}

function caseOf(entry: Message, occurrences: Occurrences): CaseResult {
  const name = entry.text(CASE.name) || 'unnamed';
  const result: CaseResult = { name, result: RESULTS[entry.integer(CASE.result) ?? 0] ?? 'unknown' };
  const occurrence = occurrences.next(name);
  if (occurrence) result.origin = [occurrence];
  const end = timeOf(entry.integer(CASE.end));
  const start = end && timeOf(entry.integer(CASE.start));
  if (start && end > start) result.durationMs = (end - start) / 1000;
  return result;
}

function headerOf(report: Message): Omit<RunHeader, 'module'> {
  const devices = [...report.messages(REPORT.device)].map(deviceOf);
  const testBuild = report.message(REPORT.build).text(BUILD_ID);
  return {
    startedAt: timeOf(report.integer(REPORT.start)),
    endedAt: timeOf(report.integer(REPORT.end)),
    host: report.message(REPORT.host).text(HOST_NAME),
    testBuild,
    devices,
    type: runTypeOf(testBuild, devices.findLast(({ build }) => build !== undefined)?.build),
  };
}

function timeOf(microseconds: number | undefined): number | undefined {
  return Number.isSafeInteger(microseconds) && microseconds! >= 0 ? microseconds : undefined;
}

function deviceOf(device: Message): Partial<Device> {
  return {
    product: device.text(DEVICE.product) ?? device.text(DEVICE.productType),
    target: device.text(DEVICE.target),
    build: device.text(DEVICE.build),
    // Hosts put the branch in `build_alias`.
    branch: device.text(DEVICE.buildAlias) ?? device.text(DEVICE.branch),
    abi: device.text(DEVICE.abi) || device.text(DEVICE.bitness),
    serial: device.text(DEVICE.serial),
  };
}

/** The rule of the last AOSP dashboard: a local test build decides, then the last device, then the test build. */
function runTypeOf(testBuild: string | undefined, deviceBuild: string | undefined): RunType {
  const [test, device] = [typeOfBuild(testBuild), typeOfBuild(deviceBuild)];
  return test === 'local' || device === 'local' ? test : device;
}

function typeOfBuild(id = ''): RunType {
  const match = /^(p?)-?(\d+(\.\d+)?|\.\d+)$/i.exec(id);
  if (!match) return 'local';
  return match[1] ? 'presubmit' : 'postsubmit';
}

function urlsOf(owner: Message, field: number): string[] {
  return [...owner.messages(field)].map((resource) => resource.text(URL) ?? '').filter(Boolean);
}

/** A string is the reason why the report cannot be used. */
function planOf(report: Message): PlanHeader | string {
  const name = report.text(PLAN.name);
  const modules = report.texts(PLAN.module);
  const starts = report.integers(PLAN.moduleStart);
  if (!name) return 'A plan report names no plan.';
  if (modules.length === 0) return `The report of the plan ${quote(name)} lists no module.`;
  if (modules.length !== starts.length || starts.some((start) => timeOf(start) === undefined)) {
    return `The report of the plan ${quote(name)} does not give one start time for each module.`;
  }
  return {
    name,
    members: modules.map((module, index) => ({ module, startedAt: starts[index]! })),
    links: urlsOf(report, PLAN.partnerReport),
    halApis: [...report.messages(PLAN.halApi)].map(halCoverageOf).filter((entry) => typeof entry !== 'string'),
  };
}
