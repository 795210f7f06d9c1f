// `testResult.xml` of Android 6 and earlier.
import { type CaseResult, isFailing, type Result } from '../../model/cases';
import { InvalidUpload } from '../../model/errors';
import type { PlanHeader, RunSink } from '../../model/report';
import { quote } from '../../model/wording';
import { addReason, caseName } from '../case-text';
import { type Format, type ReadContext } from '../format';
import { type Attributes, readXml, type XmlHandler } from '../syntax/xml';
import { deviceOf, parseFingerprint } from './device';
import { parseDisplayTime } from './display-time';
import { type Metric, pointOf } from './metrics';
import { PrivateValues } from './private-values';

export const ctsV1: Format = {
  name: 'CTS v1 XML',
  fileNames: /^testResult\.xml$/,
  isInvocation: true,
  // Boost.Test has the same root.
  recognizes: ({ root, text }) => root === 'TestResult' && /\stestPlan\s*=|<(DeviceInfo|TestPackage)\b/.test(text),
  read: (file, context) => readXml(file, new CtsV1Reader(file.name, context)),
};

const RESULT_OF_WORD = new Map<string | undefined, Result>([
  ['pass', 'pass'],
  ['fail', 'fail'],
  ['timeout', 'timeout'],
  ['notExecuted', 'skip'],
  ['omitted', 'skip'],
]);

interface Package {
  module: string;
  abi?: string;
  run: RunSink;
  notExecuted: number;
}

class CtsV1Reader implements XmlHandler {
  private plan: PlanHeader = { name: 'cts' };
  private readonly privateValues = new PrivateValues();
  private packageCount = 0;
  private failures = { declared: 0, listed: 0 };
  private package?: Package;
  /** The Java name of each open suite and class, innermost last. */
  private readonly classNames: string[] = [];
  private test?: CaseResult;
  private message = '';
  private trace = '';
  private metric?: Metric;

  constructor(
    private readonly fileName: string,
    private readonly context: ReadContext,
  ) {}

  open(name: string, attributes: Attributes, depth: number): boolean {
    if (this.test) return this.openDetail(name, attributes);
    if (name === 'Test') this.openTest(attributes);
    else if (name === 'TestSuite' || name === 'TestCase') {
      this.classNames.push([this.classNames.at(-1), attributes.name].filter(Boolean).join('.'));
    } else if (name === 'TestPackage') this.openPackage(attributes);
    else if (!this.package) this.readHead(name, attributes, depth);
    return false;
  }

  close(name: string, depth: number, text: string): void {
    if (this.test) this.closeInTest(this.test, name, text);
    else if (name === 'TestSuite' || name === 'TestCase') this.classNames.pop();
    else if (name === 'TestPackage') this.closePackage(this.package!);
    else if (depth === 1) {
      if (this.packageCount === 0) this.context.sink.addPlan(this.plan);
      this.context.shared.noteInvocation(this.plan, this.fileName, this.failures);
    }
  }

  private readHead(name: string, attributes: Attributes, depth: number): void {
    // Each document of a file is an invocation of its own.
    if (depth === 1) this.plan = { name: 'cts' };
    const { plan, context } = this;
    if (depth === 1) {
      this.packageCount = 0;
      this.failures = { declared: 0, listed: 0 };
      // A run of single packages or classes has the plan `NA`.
      plan.filtered = attributes.testPlan === 'NA';
      plan.suite = attributes.suite || 'CTS';
      plan.name = (!plan.filtered && attributes.testPlan) || plan.suite;
      plan.startedAt = parseDisplayTime(attributes.starttime, context.clock);
      plan.endedAt = parseDisplayTime(attributes.endtime, context.clock);
    } else if (name === 'HostInfo') plan.host = attributes.name;
    else if (name === 'Summary') this.failures.declared = Number(attributes.failed) + (Number(attributes.timeout) || 0);
    else if (name === 'Cts') plan.suiteVersion = plan.testBuild = attributes.version;
    else if (name === 'PhoneSubInfo') this.privateValues.collect(attributes);
    else if (name === 'BuildInfo') {
      this.privateValues.collect(attributes);
      const { build_fingerprint: fingerprint, buildName: product, buildVersion: release, buildID: build } = attributes;
      const facts = parseFingerprint(fingerprint) ?? {
        fingerprint,
        product,
        release,
        build,
        type: attributes.build_type,
      };
      plan.devices = [
        { ...deviceOf(facts), serial: attributes.deviceID === 'unknown' ? undefined : attributes.deviceID },
      ];
    }
  }

  private openPackage({ appPackageName, name, abi }: Attributes): void {
    // `name` is empty for a second ABI.
    const module = appPackageName || name;
    if (!module) throw new InvalidUpload('A TestPackage has no name.');
    if (this.package) throw new InvalidUpload('A TestPackage cannot lie in another.');
    this.package = { module, abi, run: this.context.sink.openRun(), notExecuted: 0 };
    this.packageCount++;
  }

  private closePackage({ module, abi, run, notExecuted }: Package): void {
    const { plan } = this;
    const { startedAt, endedAt, host, testBuild, filtered } = plan;
    const incomplete = notExecuted > 0 ? `${notExecuted} of its cases were not executed.` : undefined;
    run.close({
      module,
      plan,
      startedAt,
      endedAt,
      host,
      testBuild,
      filtered,
      incomplete,
      devices: [{ ...plan.devices?.[0], abi }],
    });
    this.package = undefined;
  }

  private openTest({ name: method, result: word }: Attributes): void {
    const name = caseName(this.classNames.at(-1), method);
    if (!this.package) throw new InvalidUpload('A Test must lie in a TestPackage.');
    if (!name) throw new InvalidUpload('A Test has no name.');
    if (word === 'notExecuted') this.package.notExecuted++;
    this.test = { name, result: RESULT_OF_WORD.get(word) ?? 'unknown' };
    if (isFailing(this.test.result)) this.failures.listed++;
    if (this.test.result === 'unknown') this.test.message = `The result is ${quote(word ?? '')}.`;
  }

  private openDetail(name: string, { message = '', scoreType, unit }: Attributes): boolean {
    if (name === 'Test') throw new InvalidUpload('A Test cannot lie in another.');
    if (name === 'FailedScene') [this.message, this.trace] = [message, ''];
    else if (name === 'Summary' || name === 'ValueArray') this.metric = { name: message, scoreType, unit, values: [] };
    return name === 'StackTrace' || name === 'Summary' || name === 'Value';
  }

  private closeInTest(test: CaseResult, name: string, text: string): void {
    const { run } = this.package!;
    if (name === 'Test') {
      run.addCase(test);
      this.test = undefined;
    } else if (name === 'StackTrace') this.trace = text;
    else if (name === 'FailedScene') {
      addReason(test, this.privateValues.remove(this.message), this.privateValues.remove(this.trace));
    } else if (this.metric) {
      if (name === 'Value' || name === 'Summary') this.metric.values.push(text);
      if (name !== 'Summary' && name !== 'ValueArray') return;
      // A summary and the details behind it can share a name, and must not be pooled.
      const point = pointOf(
        test.name,
        name === 'Summary' ? this.metric : { ...this.metric, name: `${this.metric.name} (details)`.trim() },
      );
      if (point) run.addProfilingPoint(point);
      this.metric = undefined;
    }
  }
}
