// The output of `am instrument -r`: bundles of `key=value` lines, each closed by a code.
import { type CaseResult, isFailing, PROCESS_FAILURE, type Result } from '../model/cases';
import { LIMITS } from '../model/limits';
import { CaseList } from './case-list';
import { addReason, caseName } from './case-text';
import { type Format } from './format';
import { isPlainText, readLines } from './syntax/lines';

export const instrumentation: Format = {
  name: 'am instrument -r',
  isPrintedInLogs: true,
  mayRepeatJunit: true,
  recognizes: ({ text }) =>
    isPlainText(text) && text.includes('INSTRUMENTATION_') && (BARE_START.test(text) || LED_START.test(text)),
  async read(file, context) {
    const cases = new CaseList(file, context, 'unknown');
    let session: Session | undefined;
    let bundle: Bundle = {};
    /** A value goes on until the next line with a prefix. */
    let openKey: Key | undefined;
    const lead = new Lead();

    await readLines(file, (logged) => {
      const line = lead.takeOff(logged, session !== undefined);
      const match = PREFIX.exec(line);
      if (!match) {
        if (line.startsWith('onError:')) cases.markIncomplete(line);
        if (line.startsWith('FAILURES!!!') && session) session.claimsFailures = true;
        if (openKey && bundle[openKey]!.length <= LIMITS.failureTextBytes) bundle[openKey] += `\n${line}`;
        return;
      }
      const [kind, rest] = [match[1], line.slice(match[0].length)];
      session ??= new Session(cases);
      openKey = undefined;
      if (kind === 'STATUS' || kind === 'RESULT') {
        const key = KEYS.find((key) => rest.startsWith(key) && rest[key.length] === '=');
        if (key) bundle[key] = rest.slice(key.length + 1);
        if (key && TEXT_KEYS.includes(key)) openKey = key;
        return;
      }
      if (kind === 'STATUS_CODE') {
        session.readStatus(codeOf(rest), bundle);
      } else {
        const crash = (bundle.longMsg ?? bundle.shortMsg ?? bundle.Error)?.trim();
        session.end(kind === 'CODE' ? crash || (codeOf(rest) === NORMAL_END ? undefined : line) : line);
        session = undefined;
      }
      bundle = {};
    });
    session?.end((bundle.longMsg ?? bundle.shortMsg)?.trim() || NO_END);
    cases.end();
  },
};

const PREFIX = /^INSTRUMENTATION_(STATUS_CODE|STATUS|RESULT|CODE|FAILED|ABORTED):\s?/;
const BARE_START = /^INSTRUMENTATION_(STATUS|RESULT|FAILED|ABORTED):\s/m;
/** What a logger puts before a line. With a quotation mark, it is a script that only mentions the words. */
const LEAD = String.raw`^[^"'\x60\r\n]{0,200}?[\s\]>|:]`;
const LED_START = new RegExp(
  String.raw`${LEAD}INSTRUMENTATION_((STATUS|RESULT):\s\w+=|FAILED:\s[\w.]+/|ABORTED:\sSystem)`,
  'm',
);
const LED_LINE = new RegExp(`${LEAD}(?=${PREFIX.source.slice(1)})`);
const KEYS = ['class', 'test', 'current', 'numtests', 'stack', 'Error', 'shortMsg', 'longMsg'] as const;
type Key = (typeof KEYS)[number];
type Bundle = Partial<Record<Key, string>>;
/** The others are one line long, so what follows them is another program's output. */
const TEXT_KEYS: Key[] = ['stack', 'Error', 'longMsg'];

const STARTED = 1;
const FAILED = -2;
/** With or without failures. */
const NORMAL_END = -1;
const RESULTS = new Map<number, Result>([
  [0, 'pass'],
  [-1, 'exception'],
  [FAILED, 'fail'],
  [-3, 'skip'],
  [-4, 'skip'],
]);
const NO_END = 'The output has no INSTRUMENTATION_CODE.';
const codeOf = (text: string) => Number.parseInt(text, 10);

/** Learns what stands before each line, such as a device's name or logcat's columns. Its digits may change. */
class Lead {
  private shape = '';

  /** Within a command's output, a line with the known lead is taken as it is, since a trace can quote any words. */
  takeOff(line: string, isInSession: boolean): string {
    const { shape } = this;
    const hasShape = shape === '' || shapeOf(line.slice(0, shape.length)).padEnd(shape.length) === shape;
    if (hasShape && isInSession) return line.slice(shape.length);
    const lead = PREFIX.test(line) ? '' : line.includes('INSTRUMENTATION_') ? LED_LINE.exec(line)?.[0] : undefined;
    if (lead !== undefined) this.shape = shapeOf(lead);
    return line.slice(lead?.length ?? (hasShape ? shape.length : 0));
  }
}

const shapeOf = (text: string) => text.replace(/\d/g, '0');

/** One `am instrument` command. A file can hold several. */
class Session {
  claimsFailures = false;
  private announced = 0;
  private ended = 0;
  private running?: string;
  /** Held back, since a test can report a second failure. */
  private last?: { result: CaseResult; id: string };

  constructor(private readonly cases: CaseList) {}

  readStatus(code: number, bundle: Bundle): void {
    const [className, test] = [bundle.class, bundle.test].map((text) => (text === 'null' ? '' : text?.trim()));
    if (bundle.Error && !className) return this.cases.markIncomplete(`The tests never ran: ${bundle.Error.trim()}`);
    // Tests send bundles of their own, with any code.
    if (code > STARTED || (!className && !test && code !== FAILED)) return;
    // A failure without a test is that of a class's set-up or tear-down, or of the process.
    const name = className || test ? caseName(className, test || 'null') : PROCESS_FAILURE;
    const id = `${bundle.current} ${name}`;
    if (code === STARTED) {
      if (bundle.current?.trim() === '1' && (this.running || this.last)) this.end(NO_END);
      this.flush();
      this.running = name;
    } else {
      const outcome = RESULTS.get(code) ?? 'unknown';
      if (this.running === name) this.running = undefined;
      if (this.last?.id !== id) {
        this.flush();
        const isSetUpFailure = !test && isFailing(outcome);
        if (!isSetUpFailure) this.ended++;
        this.last = { id, result: { name: test || isSetUpFailure ? name : className!, result: outcome } };
      }
      const { result } = this.last;
      if (isFailing(outcome) && !isFailing(result.result)) result.result = outcome;
      addReason(result, undefined, bundle.stack);
    }
    this.announced = Number(bundle.numtests) || this.announced;
  }

  /** `cause` is set unless the command ended normally. */
  end(cause: string | undefined): void {
    const { cases, announced, ended } = this;
    if (cause) cases.markIncomplete(cause);
    this.flush(cause === NO_END ? undefined : cause);
    if (ended < announced) cases.markIncomplete(`Only ${ended} of ${announced} tests ended.`);
    if (this.claimsFailures) cases.expectFailures();
    this.announced = this.ended = 0;
  }

  private flush(cause = 'The test started and never ended.'): void {
    if (this.last) this.cases.add(this.last.result);
    if (this.running) this.cases.add({ name: this.running, result: 'exception', message: cause });
    this.last = this.running = undefined;
  }
}
