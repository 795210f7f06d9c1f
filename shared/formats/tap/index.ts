// KTAP from KUnit and kselftest, with or without a kernel's log around it, and plain TAP.
import { type CaseResult, isFailing } from '../../model/cases';
import { CaseList } from '../case-list';
import type { Format } from '../format';
import { isPlainText, readLines } from '../syntax/lines';
import { Diagnostics } from './diagnostics';
import { KERNEL_STAMP, type Line, parseLine, VERSION } from './line';
import { Tree } from './tree';

export const tap: Format = {
  name: 'KTAP and TAP',
  fileNames: /\.k?tap$/,
  isPrintedInLogs: true,
  mayRepeatJunit: true,
  recognizes: ({ text }) =>
    isPlainText(text) &&
    (VERSION.test(text) ||
      (/^(not )?ok\b/m.test(text) && /^1\.\.\d+[ \t]*(#|$)/m.test(text)) ||
      // A kernel's log may have lost its beginning, and the version line with it.
      /\.\d{6}\](\[ *[TC]\d+\])? +(# Subtest: |not ok \d)/.test(text) ||
      // The plan can come last, far past the head.
      /^(not )?ok 1\b/m.test(text)),
  async read(file, context) {
    const cases = new CaseList(file, context, 'distinct');
    const log = new TapLog(cases);
    await readLines(file, (line) => log.read(line));
    log.endDocument();
    cases.end();
  },
};

/** Finds the documents in a log, and gives each result its diagnostics. */
class TapLog {
  private tree?: Tree;
  private readonly diagnostics = new Diagnostics();
  /** Held back, since diagnostics can follow it. */
  private last?: { depth: number; number?: number; result: CaseResult };
  /** Without a version line, the producer is one of those that explain a failure after its result. */
  private hasVersion = false;
  /** Between kselftest's announcement of a program and its result. */
  private isInProgram = false;
  /** Of what a logger puts before each line, such as a date. */
  private prefixLength = 0;

  constructor(private readonly cases: CaseList) {}

  read(text: string): void {
    if (this.last && this.diagnostics.takesAsYaml(text)) return;
    for (const part of text.split(KERNEL_STAMP)) {
      const line = part && this.parse(part);
      if (line) this.readStatement(line);
      else this.diagnostics.note(part);
    }
  }

  endDocument(): void {
    this.flush();
    this.tree?.end();
    this.tree = undefined;
    this.isInProgram = false;
  }

  private parse(text: string): Line | undefined {
    let line = parseLine(text) ?? (this.prefixLength > 0 ? parseLine(text.slice(this.prefixLength)) : undefined);
    const version = !line && VERSION.exec(text);
    if (version && !/^\s*#/.test(text)) line = parseLine(text.slice((this.prefixLength = version.index)));
    if (!line) return undefined;
    const { isInProgram } = this;
    if (line.kind === 'program') return isInProgram || line.depth > 0 ? undefined : line;
    if (line.isQuoted && !isInProgram) return undefined;
    // Any program can print "ok".
    const isStray = line.kind === 'result' && line.number === undefined && line.result === 'pass';
    return isStray && (line.isQuoted || !this.tree) ? undefined : line;
  }

  private readStatement(line: Line): void {
    this.flush();
    // Each loaded module or collection can begin a document of its own.
    if (line.kind === 'version' && line.depth === 0) this.endDocument();
    const tree = (this.tree ??= new Tree(this.cases, () => this.diagnostics.text()));
    if (line.kind === 'result') {
      const { depth, number, name, result, reason } = line;
      this.last = { depth, number, result: { name, result, message: result === 'pass' ? undefined : reason } };
      if (this.hasVersion && isFailing(result)) this.diagnostics.explain(this.last.result);
      if (depth === 0) this.isInProgram = false;
    } else if (line.kind === 'version') {
      this.hasVersion = true;
      if (line.isKtap) tree.needsPlan = false;
      tree.begin(line.depth);
    } else if (line.kind === 'plan') {
      tree.plan(line.depth, line.count);
    } else if (line.kind === 'bail') {
      this.cases.markIncomplete(line.reason);
      return this.diagnostics.note(line.reason);
    } else {
      this.isInProgram ||= line.kind === 'program';
      tree.announce(line.depth, line.name);
    }
    if (line.kind !== 'plan') this.diagnostics.clear();
  }

  private flush(): void {
    const { last, diagnostics } = this;
    if (!last) return;
    if (!this.hasVersion && isFailing(last.result.result)) diagnostics.explain(last.result);
    diagnostics.applyYaml(last.result);
    this.last = undefined;
    this.tree!.add(last.depth, last.number, last.result);
  }
}
