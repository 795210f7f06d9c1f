import { execFileSync } from 'node:child_process';
import { availableParallelism, loadavg, machine, totalmem, type } from 'node:os';

export const SIZES = ['quick', 'default', 'full'] as const;
export type Size = (typeof SIZES)[number];
export type Benchmark = (report: Report) => Promise<void>;
export type Row = Record<string, string | number>;

/** Three significant digits, but every digit of a whole number. */
export function figure(value: number): string {
  return value.toLocaleString(
    'en',
    Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
}

export function markdownTable(rows: readonly Row[]): string {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const isNumeric = columns.map((column) => rows.some((row) => typeof row[column] === 'number'));
  const textOf = (value: Row[string] = '') => (typeof value === 'number' ? figure(value) : value);
  const cells = [columns, ...rows.map((row) => columns.map((column) => textOf(row[column])))];
  const widths = columns.map((_, at) => Math.max(3, ...cells.map((line) => line[at]!.length)));
  const rule = widths.map((width, at) => (isNumeric[at] ? ':' : '-').padStart(width, '-'));
  const pad = (text: string, at: number) => (isNumeric[at] ? text.padStart(widths[at]!) : text.padEnd(widths[at]!));
  return [columns, rule, ...cells.slice(1)].map((line) => `| ${line.map(pad).join(' | ')} |`).join('\n');
}

export function describeMachine(): string {
  const model = /Model name:\s*(.*)/.exec(execFileSync('lscpu', { encoding: 'utf8', env: { LC_ALL: 'C' } }))?.[1];
  const cores = `${availableParallelism()} cores (${model ?? machine()})`;
  return `${cores}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()}, Node ${process.versions.node}.`;
}

/** What one benchmark found. */
export class Report {
  readonly targets: Row[] = [];
  readonly problems: string[] = [];
  readonly commit = execFileSync('git', ['rev-parse', '--short', 'HEAD'], { encoding: 'utf8' }).trim();
  hasTables = false;
  private readonly blocks: string[] = [];
  private readonly began = performance.now();
  private readonly load = loadavg()[0]!;

  constructor(
    readonly name: string,
    readonly size: Size,
    /** The program of version 0.1.0, if the command was given one. */
    readonly baseline?: string,
  ) {}

  /** The value for the size that was asked for. */
  sized<Value>(quick: Value, usual: Value, full = usual): Value {
    return { quick, default: usual, full }[this.size];
  }

  table(caption: string, rows: readonly Row[]): void {
    if (rows.length === 0) return;
    this.hasTables = true;
    this.blocks.push(caption, markdownTable(rows));
  }

  atMost(work: string, measured: number, limit: number, unit: string): void {
    this.target(work, `at most ${figure(limit)} ${unit}`, measured, measured <= limit);
  }

  atLeast(work: string, measured: number, limit: number, unit: string): void {
    this.target(work, `at least ${figure(limit)} ${unit}`, measured, measured >= limit);
  }

  /** Something that should have been measured and was not. The command then fails. */
  problem(text: string): void {
    this.problems.push(text);
    this.blocks.push(`**Not measured.** ${text}`);
  }

  /** Names what a benchmark that is meant to cover everything has left out. */
  requireAll(kind: string, all: Iterable<string>, measured: ReadonlySet<string>): void {
    const missing = [...all].filter((name) => !measured.has(name));
    if (missing.length > 0) this.problem(`No benchmark has these ${kind}: ${missing.join(', ')}.`);
  }

  finish(): string {
    const seconds = Math.round((performance.now() - this.began) / 1000);
    const command = `npm run bench -- ${this.name}${this.size === 'default' ? '' : ` --size ${this.size}`}`;
    const day = new Date().toISOString().slice(0, 10);
    this.blocks.unshift(`Measured on ${day} at commit ${this.commit}, on ${describeMachine()}`);
    this.blocks.push(`\`${command}\` took ${seconds} s, from a load average of ${this.load.toFixed(1)}.`);
    return this.markdown;
  }

  get markdown(): string {
    return this.blocks.join('\n\n');
  }

  private target(work: string, target: string, measured: number, isMet: boolean): void {
    const met = this.size === 'quick' ? 'not judged' : isMet ? 'yes' : '**no**';
    this.targets.push({ Benchmark: `\`${this.name}\``, Work: work, Target: target, Measured: measured, Met: met });
  }
}
