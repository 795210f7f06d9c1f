// Finds the tests' parts of a log by the lines that their runners write. Clocks jump, so times are never used.

/** One time that a test ran. `from` and `to` count the log's characters, and lie between lines. */
export interface Part {
  /** `Class#method` or, in Mobly's log, the method alone. */
  name: string;
  from: number;
  to: number;
  /** Its runner saw it end without a failure. Tradefed's markers do not say. */
  isClean: boolean;
  /** The first line of the exception that its runner logged. */
  exception?: string;
}

const MARKER =
  /TestRunner *(?:\( *\d+\))?: (.*)|TradefedEventsTag *(?:\( *\d+\))?: =+ (.+) (STARTED|ENDED)|INFO \[Test\] (\S+)(?: (\w+))?|= beginning of new/g;
const CRASHED_PROCESS = /(?: {2}>>>|Runtime: Process:|Manager: ANR in) ([^,\s]+)/;
/** Twice as slow, so it is used only on text that has one of `CRASH_HINTS`. */
const MARKER_OR_CRASH = new RegExp(`${MARKER.source}|${CRASHED_PROCESS.source}`, 'g');
const CRASH_HINTS = ['>>> ', 'Process: ', 'R in '];
const RUNNER_EVENT = /^(started|failed|finished): (.+)\(([^()]+)\)\s*$/;
/** More starts than a device's buffer holds. */
const MAX_REMEMBERED = 20_000;

/** A process that crashes during this many tests that pass does so by itself. One or two may crash it on purpose. */
const PASSES_OF_BACKGROUND = 3;

/** A test on the host can run tests on the device, so each has its own open part. */
type Lane = 'host' | 'device';

export class PartFinder {
  private readonly parts: Part[] = [];
  private readonly open = new Map<Lane, Part & { hasFailed?: boolean }>();
  /** When its capture restarts, a logcat repeats what the device still holds. */
  private readonly starts = new Set<string>();
  /** The processes that have crashed during the device's current test, wanted or not, unless that has failed. */
  private crashed?: Set<string>;
  private readonly passesDespite = new Map<string, number>();
  private hasRestarted = false;
  private offset = 0;

  constructor(private readonly isWanted: (name: string) => boolean) {}

  /** `text` is the next whole lines. */
  add(text: string): void {
    const mayHaveCrash = CRASH_HINTS.some((hint) => text.includes(hint));
    for (const match of text.matchAll(mayHaveCrash ? MARKER_OR_CRASH : MARKER)) {
      const { index, 1: said, 2: hostTest, 3: hostEvent, 4: moblyTest, 5: result, 6: process } = match;
      const [start, end] = [text.lastIndexOf('\n', index) + 1, text.indexOf('\n', index) + 1];
      const line = { text: text.slice(start, end), from: this.offset + start, to: this.offset + end };
      if (said !== undefined) this.readRunner(said, line);
      else if (hostEvent === 'STARTED') this.begin('host', hostTest!, line);
      else if (hostEvent) this.finish('host', hostTest!, line, false);
      else if (result) this.finish('host', moblyTest!, line, result === 'PASS' || result === 'SKIP');
      else if (moblyTest) this.begin('host', moblyTest, line);
      else if (process) this.crashed?.add(structuredClone(process));
      else this.hasRestarted = true;
    }
    this.offset += text.length;
  }

  /** In the order in which they began. */
  end(): Part[] {
    for (const lane of this.open.keys()) this.close(lane, this.offset);
    return this.parts;
  }

  /** Their crashes say nothing of why a test failed. */
  backgroundProcesses(): string[] {
    return [...this.passesDespite].flatMap(([process, passes]) => (passes >= PASSES_OF_BACKGROUND ? process : []));
  }

  private noteEvent(event: string): void {
    for (const process of event === 'finished' ? (this.crashed ?? []) : []) {
      this.passesDespite.set(process, (this.passesDespite.get(process) ?? 0) + 1);
    }
    this.crashed = event === 'started' ? new Set() : undefined;
  }

  private readRunner(said: string, line: Line): void {
    const part = this.open.get('device');
    const [, event, method, className] = RUNNER_EVENT.exec(said) ?? [];
    const name = `${className}#${method}`;
    if (event) this.noteEvent(event);
    if (event === 'started') this.begin('device', name, line);
    else if (event === 'finished') this.finish('device', name, line, !part?.hasFailed);
    else if (event === 'failed' && part?.name === name) part.hasFailed = true;
    else if (said.startsWith('run started') && !this.isRepeat(line)) this.close('device', line.from);
    else if (part?.hasFailed && /^\w/.test(said)) part.exception ??= structuredClone(said.trim());
  }

  /** A test whose process died has no end of its own, so the next start is one. */
  private begin(lane: Lane, name: string, line: Line): void {
    if (this.isRepeat(line)) return;
    this.close('device', line.from);
    this.close(lane, line.from);
    if (!this.isWanted(name)) return;
    // A copy, which keeps no piece of the log in memory.
    const part = { name: structuredClone(name), from: line.from, to: line.to, isClean: false };
    this.parts.push(part);
    this.open.set(lane, part);
  }

  private finish(lane: Lane, name: string, line: Line, isClean: boolean): void {
    const part = this.open.get(lane);
    if (part?.name !== name) return;
    part.isClean = isClean;
    this.close('device', line.to);
    this.close(lane, line.to);
  }

  private close(lane: Lane, at: number): void {
    const part = this.open.get(lane);
    if (part) part.to = at;
    this.open.delete(lane);
  }

  private isRepeat({ text }: Line): boolean {
    if (this.hasRestarted && this.starts.has(text)) return true;
    if (this.starts.size === MAX_REMEMBERED) this.starts.clear();
    this.starts.add(structuredClone(text));
    return false;
  }
}

interface Line {
  text: string;
  from: number;
  to: number;
}
