// `test_result.xml` of Android 7 and later, as the compatibility reporter, the suite formatter and the xTS console write it.
import { type CaseResult, isFailing, type Result } from '../../model/cases';
import { withIdentifier } from '../../model/error-identifiers';
import { InvalidUpload } from '../../model/errors';
import type { ReportSink, RunSink } from '../../model/report';
import type { Provenance } from '../../model/run';
import { quote } from '../../model/wording';
import { addReason, caseName } from '../case-text';
import type { Format, ReadContext } from '../format';
import { type Attributes, readXml, type Shortcut, type XmlHandler } from '../syntax/xml';
import { Invocation, type ResultHead } from './invocation';
import { type Metric, parseEmbeddedMetrics, pointOf, ScoredMetrics } from './metrics';
import { PrivateValues } from './private-values';
import { readResultsFolder } from './results-folder';

export const tradefed: Format = {
  name: 'Tradefed XML',
  fileNames: /^test_result\.xml$/,
  isInvocation: true,
  recognizes: ({ root, text }) => root === 'Result' && /\s(suite_\w+|start)\s*=|<(Build|Summary|Module)\s/.test(text),
  read: async (file, context) => readXml(file, new TradefedReader(file.name, context, await readResultsFolder(file))),
};

const RESULT_OF_WORD = new Map<string, Result>([
  ['pass', 'pass'],
  ['fail', 'fail'],
  ['test_error', 'exception'],
  ['timeout', 'timeout'],
  ...['assumption_failure', 'ignored', 'skipped', 'warning', 'test_status_unspecified'].map(
    (word) => [word, 'skip'] as const,
  ),
]);
const UNFINISHED = new Set(['incomplete', 'notexecuted', 'not_executed']);
const LOGGED_FILES = new Set(['Logcat', 'Screenshot', 'BugReport']);
const ESCAPED: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&quot;': '"', '&apos;': "'" };

/** `Summary`, `RunHistory` and `Metric` each mean something else at another depth. */
const MODULE_DEPTH = 2;
const CLASS_DEPTH = 3;
const TEST_DEPTH = 4;

class TradefedReader implements XmlHandler {
  private head: ResultHead = { result: {}, build: {}, summary: {}, history: [] };
  private readonly privateValues = new PrivateValues();
  private invocation?: Invocation;
  private module?: ModuleReader;
  private failureCount = 0;

  readonly shortcut: Shortcut = {
    line: /\n[ \t]*<Test result="pass" name="([^"<&\t\n]+)" ?\/>/y,
    read: (match, depth) => {
      if (!this.module || depth !== TEST_DEPTH || this.invocation!.ranNothing) return false;
      this.module.addPass(match[1]!);
      return true;
    },
  };

  constructor(
    private readonly fileName: string,
    private readonly context: ReadContext,
    private readonly ofFolder: Provenance,
  ) {}

  open(name: string, attributes: Attributes, depth: number): boolean | undefined {
    if (this.module) return this.module.open(name, attributes, depth);
    if (depth === 1) {
      // Each document of a file is an invocation of its own.
      this.head = { result: attributes, build: {}, summary: {}, history: [] };
      this.invocation = undefined;
      this.failureCount = 0;
      this.privateValues.collect(attributes);
    } else if (name === 'Run') this.head.history.push(attributes);
    else if (name === 'Summary') this.head.summary = attributes;
    else if (name === 'Build') {
      if (this.invocation) throw new InvalidUpload('The Build element must come before the first Module.');
      this.head.build = attributes;
      this.privateValues.collect(attributes);
    } else if (name === 'Module' && depth === MODULE_DEPTH) {
      this.invocation ??= new Invocation(this.head, this.ofFolder);
      this.module = new ModuleReader(attributes, this.invocation, this.privateValues, this.context.sink);
    } else if (name === 'Test') throw new InvalidUpload('A Test must lie in a Module directly under Result.');
    return false;
  }

  close(name: string, depth: number, text: string): void {
    if (depth > MODULE_DEPTH) return this.module?.close(name, depth, text);
    this.module?.end();
    this.failureCount += this.module?.failureCount ?? 0;
    this.module = undefined;
    if (depth > 1) return;
    const { plan } = this.invocation ?? new Invocation(this.head, this.ofFolder);
    if (!this.invocation) this.context.sink.addPlan(plan);
    this.context.shared.noteInvocation(plan, this.fileName, {
      declared: Number(this.head.summary.failed),
      listed: this.failureCount,
    });
  }
}

class ModuleReader implements XmlHandler {
  /** What a `Summary` may count as failed: failing cases, and CTS Verifier's passes with a `Failure`. */
  failureCount = 0;
  private readonly name: string;
  private readonly run: RunSink;
  private readonly escapesTwice: boolean;
  private className?: string;
  private reason?: string;
  private unfinishedCount = 0;
  private test?: CaseResult;
  /** The open child of the test. */
  private detail: Attributes = {};
  private trace = '';
  private scores?: ScoredMetrics;

  constructor(
    private readonly attributes: Attributes,
    private readonly invocation: Invocation,
    private readonly privateValues: PrivateValues,
    private readonly sink: ReportSink,
  ) {
    if (!attributes.name) throw new InvalidUpload('A Module has no name.');
    this.name = attributes.name;
    this.run = sink.openRun();
    this.escapesTwice = invocation.escapesTwice(attributes);
  }

  open(name: string, attributes: Attributes, depth: number): boolean | undefined {
    if (name === 'Test') this.openTest(attributes, depth);
    else if (depth === CLASS_DEPTH) {
      if (name === 'TestCase') this.className = attributes.name;
      else if (name === 'Reason') this.readReason(attributes);
    } else if (depth === TEST_DEPTH + 1) {
      this.detail = attributes;
      this.trace = '';
      if (name === 'Summary') this.scores = new ScoredMetrics();
      return name === 'Metric' || LOGGED_FILES.has(name);
    } else return this.scores ? this.scores.open(name, attributes) : name === 'StackTrace';
    return false;
  }

  close(name: string, depth: number, text: string): void {
    const { test, scores } = this;
    if (!test) return;
    if (depth === TEST_DEPTH) {
      this.run.addCase(test);
      this.test = undefined;
    } else if (depth > TEST_DEPTH + 1) {
      if (scores) scores.close(name, depth, text);
      else if (name === 'StackTrace') this.trace = text;
    } else if (name === 'Failure') {
      // A pass keeps the failure of an attempt before it, except in CTS Verifier, which keeps a test's details there.
      if (test.result === 'pass' && this.invocation.isVerifier) return void this.failureCount++;
      if (test.result === 'pass') test.failedBefore = true;
      addReason(test, this.clean(this.detail.message ?? ''), this.clean(this.trace));
      test.message = withIdentifier(test.message ?? '', this.detail.error_name, this.detail.error_code) || undefined;
    } else if (LOGGED_FILES.has(name)) {
      this.readLoggedFile(test, name, text.trim());
    } else if (name === 'Metric') {
      this.readMetric(test, this.detail.key, text);
    } else if (scores) {
      this.addMetrics(test, scores.metrics);
      this.scores = undefined;
    }
  }

  addPass(method: string): void {
    const name = caseName(this.className, method);
    this.run.addCase(
      this.invocation.copiedEveryPass ? { name, result: 'pass', copied: true } : { name, result: 'pass' },
    );
  }

  end(): void {
    const { plan } = this.invocation;
    const { startedAt, systemBuild, testBuild, host, links, retryOf } = plan;
    const { abi, runtime } = this.attributes;
    // A retry's `runtime` includes earlier attempts, so it can reach past the end of the invocation.
    const ownEnd =
      startedAt !== undefined && /^\d{1,12}$/.test(runtime ?? '') ? startedAt + Number(runtime) * 1000 : undefined;
    this.run.close({
      module: this.name,
      plan,
      startedAt,
      systemBuild,
      testBuild,
      host,
      links,
      retryOf,
      endedAt: ownEnd === undefined ? plan.endedAt : Math.min(ownEnd, plan.endedAt ?? ownEnd),
      devices: [{ ...plan.devices?.[0], abi: abi === 'noabi' ? undefined : abi }],
      filtered: this.invocation.isFiltered(this.name),
      scope: this.invocation.scopeOf(this.attributes),
      incomplete: this.whyIncomplete(),
    });
  }

  private readReason({ message, error_name: name, error_code: code }: Attributes): void {
    this.reason = withIdentifier(this.clean(message || name || '').trim(), name, code);
  }

  private whyIncomplete(): string | undefined {
    if (this.attributes.done?.toLowerCase() === 'false') return this.reason || 'The module did not run to its end.';
    return this.unfinishedCount > 0 ? `${this.unfinishedCount} of its cases did not finish.` : undefined;
  }

  private openTest(attributes: Attributes, depth: number): void {
    if (depth !== TEST_DEPTH) throw new InvalidUpload('A Test must lie in a TestCase directly under its Module.');
    const name = caseName(this.className, attributes.name);
    if (!name) throw new InvalidUpload('A Test has no name.');
    const word = attributes.result;
    const test: CaseResult = { name, result: 'pass' };
    if (word !== 'pass') this.readWord(test, word);
    if (test.result === 'pass') {
      if (attributes.skipped === 'true' || this.invocation.ranNothing) test.result = 'skip';
      else if (this.invocation.copiedEveryPass) test.copied = true;
    }
    this.test = test;
  }

  /** The old reporter gives no result to a test that it did not run. */
  private readWord(test: CaseResult, word = 'notExecuted'): void {
    const lowerCase = word.toLowerCase();
    const isUnfinished = UNFINISHED.has(lowerCase);
    if (isUnfinished) this.unfinishedCount++;
    test.result = isUnfinished ? 'skip' : (RESULT_OF_WORD.get(lowerCase) ?? 'unknown');
    if (isFailing(test.result)) this.failureCount++;
    if (test.result === 'unknown') test.message = `The result is ${quote(word)}.`;
  }

  /** `address` is a URL, or a path on the host. */
  private readLoggedFile({ name, result, failedBefore }: CaseResult, element: string, address: string): void {
    const isLink = /^https?:\/\//.test(address);
    if (!address || (result === 'pass' && !failedBefore) || (!isLink && element === 'BugReport')) return;
    const where = isLink ? { url: address } : { path: address };
    this.run.attach?.({ case: name, name: this.detail.file_name || element, ...where });
  }

  private readMetric(test: CaseResult, key: string | undefined, text: string): void {
    if (key === 'is_flaky') test.failedBefore ||= text.trim() === 'true';
    else if (key === 'cached') test.copied ||= text.trim() !== 'false';
    else if (key !== 'COMPATIBILITY_TEST_RESULT') this.addMetrics(test, [{ name: key, values: [this.clean(text)] }]);
    else {
      const metrics = parseEmbeddedMetrics(unescapeXml(text));
      if (metrics) this.addMetrics(test, metrics);
      else this.sink.warn(`The metrics of ${quote(test.name)} are malformed, and were left out.`);
    }
  }

  private addMetrics(test: CaseResult, metrics: Metric[]): void {
    for (const metric of metrics) {
      const point = pointOf(test.name, metric);
      if (point) this.run.addProfilingPoint(point);
    }
  }

  private clean(text: string): string {
    return this.privateValues.remove(this.escapesTwice ? unescapeXml(text) : text);
  }
}

/** Text that still has a bare `<` was escaped only once, whoever wrote it. */
function unescapeXml(text: string): string {
  if (!text.includes('&') || text.includes('<')) return text;
  return text.replace(/&(?:lt|gt|amp|quot|apos);/g, (entity) => ESCAPED[entity]!);
}
