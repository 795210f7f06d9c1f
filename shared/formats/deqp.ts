// A .qpa log is not XML: each case is a document of its own between marker lines, and a crash leaves it unclosed.
import { type CaseResult, isFailing, type Result } from '../model/cases';
import { LIMITS } from '../model/limits';
import { quote } from '../model/wording';
import { CaseList } from './case-list';
import { type Format } from './format';
import { isPlainText, readLines } from './syntax/lines';

export const deqp: Format = {
  name: 'dEQP log',
  fileNames: /\.qpa$/,
  recognizes: ({ text }) =>
    isPlainText(text) && /^#(sessionInfo \w|beginSession\s*$|beginTestCaseResult \S)/m.test(text),
  async read(file, context) {
    const cases = new CaseList(file, context, 'unknown');
    let open: OpenCase | undefined;
    let hasEnded = false;

    function close(cause?: string): void {
      if (!open) return;
      const result = open.finish(cause);
      if (STOPS_THE_RUN.has(open.status)) cases.markIncomplete(`dEQP stopped at ${quote(open.name)}.`);
      cases.add(result);
      open = undefined;
    }

    function cutOff(): void {
      cases.markIncomplete('A session is cut off before its #endSession.');
      close(NEVER_ENDED);
    }

    let isInSession = false;
    await readLines(file, (line) => {
      // Shader sources have lines such as `#version`, so only the known markers count.
      const match = line.startsWith('#') && MARKER.exec(line);
      if (!match) return open?.read(line);
      const [marker, argument] = [match[1], line.slice(match[0].length).trim()];
      if (marker === 'endTestCaseResult') return close();
      if (marker === 'terminateTestCaseResult') return close(argument || 'Crash');
      if (open || (marker === 'beginSession' && isInSession)) cutOff();
      hasEnded = marker === 'endSession';
      if (marker !== 'sessionInfo') isInSession = !hasEnded;
      if (marker !== 'beginTestCaseResult' || !argument) return;
      open = new OpenCase(argument);
      if (cases.count === 0) context.shared.noteTitle(argument.split('.', 1)[0]);
    });
    if (!hasEnded) cutOff();
    cases.end();
  },
};

const MARKER = /^#((?:begin|end|terminate)TestCaseResult|beginSession|endSession|sessionInfo)(?:\s|$)/;
const NEVER_ENDED = 'The case started and never ended.';
const STOPS_THE_RUN = new Set<string | undefined>(['ResourceError', 'DeviceLost']);
/** Any other status, such as `Crash` or `InternalError`, is an exception. */
const RESULTS = new Map<string | undefined, Result>(
  Object.entries({
    Pass: 'pass',
    QualityWarning: 'pass',
    CompatibilityWarning: 'pass',
    CapabilityWarning: 'pass',
    NotSupported: 'skip',
    Waiver: 'skip',
    Fail: 'fail',
    Timeout: 'timeout',
  } as const),
);
const resultOf = (status: string | undefined) => RESULTS.get(status) ?? 'exception';

/** dEQP escapes every `<` in text, so these find only elements. */
const STATUS = /<Result\s+StatusCode\s*=\s*["'](\w+)["']\s*\/?>([^<]*)/;
const DURATION = /<Number\s+Name\s*=\s*["']TestDuration["'][^<>]*>(\d{1,15})</;
const TEXT = /<(?:Text|InfoLog)>([^<]+)/g;
const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&quot;': '"', '&apos;': "'" };
const unescaped = (text: string) => text.replace(/&\w{2,4};/g, (entity) => ENTITIES[entity] ?? entity).trim();

class OpenCase {
  status?: string;
  private detail = '';
  private durationMs?: number;
  /** As much of the document as can become the trace. */
  private log = '';
  private isInImage = false;

  constructor(readonly name: string) {}

  read(line: string): void {
    const status = line.includes('<Result') && STATUS.exec(line);
    if (status && !(this.status && isFailing(resultOf(this.status)))) {
      this.status = status[1];
      this.detail = status[2]!;
    }
    const duration = line.includes('TestDuration') && DURATION.exec(line);
    if (duration) this.durationMs = Number(duration[1]) / 1000;
    if (line.includes('<')) this.isInImage = line.includes('<Image ');
    if (!this.isInImage && this.log.length <= 2 * LIMITS.failureTextBytes) this.log += `${line}\n`;
  }

  /** `cause` is why the case did not reach its end, which outweighs its status. */
  finish(cause: string | undefined): CaseResult {
    const { name, status, durationMs } = this;
    const outcome = cause === undefined ? resultOf(status) : cause === 'Timeout' ? 'timeout' : 'exception';
    const result: CaseResult = { name, result: outcome, durationMs };
    if (outcome === 'pass' && status === 'Pass') return result;
    result.message = cause ?? (unescaped(this.detail) || status || 'The case has no result.');
    if (!isFailing(outcome)) return result;
    result.trace = Array.from(this.log.matchAll(TEXT), (match) => unescaped(match[1]!)).join('\n') || undefined;
    return result;
  }
}
