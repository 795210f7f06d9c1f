// Finds the crashes in one test's part of a logcat.
import type { Crash } from '../../../model/crash';
import { type LogLine, parseLogLine } from '../../../model/logcat';
import { maskPrivate } from '../../../model/masking';
import { javaCrashOf, nativeCrashOf } from '../../cases/rules';

const MAX_CRASHES = 50;
const MAX_LINES_OF_CRASH = 500;
const MAX_LINE_LENGTH = 1000;
/** Two times that are further apart are nearer across the turn of a year. */
const MONTHS_APART = 6;
const MAY_MATTER = /AndroidRuntime|DEBUG|libc|ActivityManager|Watchdog|lowmemorykiller|ShutdownThread|SystemServer/;
const DIVIDER = /^[-=]{9,} beginning of/;

/** How a crash begins, and whether the further lines of its thread and tag belong to it. */
const STARTS: { kind: Crash['kind']; tag: string; text: RegExp; goesOn?: boolean }[] = [
  { kind: 'java', tag: 'AndroidRuntime', text: /FATAL EXCEPTION/, goesOn: true },
  { kind: 'native', tag: 'libc', text: /^Fatal signal \d/ },
  { kind: 'native', tag: 'DEBUG', text: /^\*\*\* \*\*\* /, goesOn: true },
  { kind: 'anr', tag: 'ActivityManager', text: /^ANR (?:in|\(application)/, goesOn: true },
  { kind: 'watchdog', tag: 'Watchdog', text: /WATCHDOG KILLING SYSTEM PROCESS/ },
  { kind: 'low-memory', tag: 'lowmemorykiller', text: /^Kill(?:ing)? '/ },
  { kind: 'reboot', tag: 'ShutdownThread', text: /^Rebooting, reason/ },
  // A kernel panic leaves no line of its own.
  { kind: 'reboot', tag: 'SystemServer', text: /^Entered the Android system server/ },
];

interface Found {
  kind: Crash['kind'];
  line: number;
  first: LogLine;
  lines: string[];
}

export class CrashFinder {
  private readonly found: Found[] = [];
  /** By writer, since other lines come in between. */
  private readonly open = new Map<string, Found>();
  private count = 0;
  private startTime?: string;
  private previous = '';
  /** After a divider logcat gives a buffer from its beginning, which may be days old. */
  private oldBefore?: string;

  add(lines: readonly string[]): void {
    for (const line of lines) {
      this.count++;
      this.startTime ??= parseLogLine(line)?.time;
      if (DIVIDER.test(line)) {
        // The clock may have been set back since the test began.
        const last = parseLogLine(this.previous)?.time;
        this.oldBefore = last && isBefore(last, this.startTime) ? last : this.startTime;
        continue;
      }
      const parsed = MAY_MATTER.test(line) && parseLogLine(structuredClone(line.slice(0, MAX_LINE_LENGTH)));
      if (parsed && !isBefore(parsed.time, this.oldBefore)) this.read(parsed);
      if (line) this.previous = line;
    }
  }

  end(): Crash[] {
    const crashes = this.found.map((found) => ({ ...describe(found), line: found.line }));
    return crashes.filter((crash, at) => {
      const { tag, pid, text } = this.found[at]!.first;
      const hasTombstone = ({ lines }: Found) => lines.some((line) => line.startsWith(`pid: ${pid},`));
      if (tag === 'libc') return !this.found.some(hasTombstone);
      if (tag === 'SystemServer') return !crashes.slice(0, at).some(restartsSystem);
      return tag !== 'AndroidRuntime' || text.includes('FATAL') || crash.frames.length > 0;
    });
  }

  private read(first: LogLine): void {
    const { pid, tid, level, tag, text } = first;
    const writer = `${pid} ${tid} ${level} ${tag}`;
    const open = this.open.get(writer);
    // Old versions log a Java crash without its heading.
    const isHeadless = !open && tag === 'AndroidRuntime' && level === 'E';
    const start = isHeadless ? STARTS[0] : STARTS.find((each) => each.tag === tag && each.text.test(text));
    if (!start) return void (open && open.lines.length < MAX_LINES_OF_CRASH && open.lines.push(text));
    this.open.delete(writer);
    const isRepeat = this.found.some((other) => JSON.stringify(other.first) === JSON.stringify(first));
    const rivals = this.found.filter(({ kind }) => kind === start.kind);
    if (rivals.length === MAX_CRASHES) return;
    const found = { kind: start.kind, line: this.count, first, lines: [text] };
    if (!isRepeat) this.found.push(found);
    if (start.goesOn) this.open.set(writer, found);
  }
}

/** Times have no year, so December is before January. */
function isBefore(time: string, other: string | undefined): boolean {
  if (!other) return false;
  const isOtherYear = Math.abs(parseInt(time) - parseInt(other)) > MONTHS_APART;
  return isOtherYear ? time > other : time < other;
}

function restartsSystem({ kind, process }: Crash): boolean {
  return kind === 'reboot' || process === 'system_server';
}

function describe({ kind, lines: raw }: Found): Crash {
  const lines = raw.map((line) => maskPrivate(line).trimEnd());
  if (kind === 'java') return javaCrashOf(lines);
  if (kind === 'native') return nativeCrashOf(lines);
  const find = (pattern: RegExp) => lines.map((line) => pattern.exec(line)?.[1]).find(Boolean);
  const crash = (process: string | undefined, summary: string, signature: string) => {
    return { kind, process, summary, signature: signature.trim(), frames: [] };
  };
  if (kind === 'anr') {
    const [process, reason = ''] = [find(/^ANR (?:in|.*process:) (\S+)/), find(/^Reason: (.+)/)];
    return crash(process, reason, `ANR in ${process}: ${/^[^({:\d]*/.exec(reason)![0]}`);
  }
  if (kind === 'watchdog') {
    const subject = find(/PROCESS: (.+)/) ?? '';
    return crash('system_server', subject, `Watchdog: ${subject.replace(/ for \d+s/g, '').split(', ')[0]}`);
  }
  if (kind === 'reboot') {
    const reason = find(/reason: (.+)/) ?? 'The system started again';
    return crash(undefined, reason, `Reboot: ${reason}`);
  }
  const process = find(/'(.+?)'/);
  return crash(process, find(/reason: (.+)/) ?? 'Killed to free memory', `Low-memory kill of ${process}`);
}

/** Android kills idle apps all day, and tests reboot on purpose, so neither names a failure's cause. */
export function causeAmong(crashes: readonly Crash[]): Crash | undefined {
  return crashes.find(({ kind, isBackground }) => !isBackground && kind !== 'low-memory' && kind !== 'reboot');
}
