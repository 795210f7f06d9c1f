// Reads the text of a crash, and gives it a signature: what stays the same when it happens again, in any module.
// A signature leaves out the process where it has frames, since each module's tests run in a process of their own.
import { type Crash, CRASH_LINE } from '../../../model/crash';
import { withSecondLine } from '../../../model/error-identifiers';

const SIGNATURE_FRAMES = 3;
const MAX_FRAMES = 32;
/** With the first line of a message, it fits the start that lists keep. */
const MAX_SIGNATURE_LENGTH = 400;

const JAVA_EXCEPTION = /^(?:Caused by: )?((?:[a-z][\w$]*\.)+[A-Z][\w$]*)(?::|$)/;
const JAVA_FRAME = /^\s*at ([^\s(]+)\(/;
/** These only throw on behalf of their caller. */
const JAVA_PLUMBING = /^(?:java\.|libcore\.|org\.junit\.|junit\.|android\.os\.Parcel\.|\S+\.Preconditions\.)/;

const NATIVE_FRAME =
  /#\d+ pc [\da-f]+ +(\S+)(?: \(offset \w+\))?(?: \((?!BuildId|deleted)(.+?)(?:\+\d+)?\)(?: \(BuildId.*)?$)?/;
/** The way from a failed check to the signal, and ART's calls between frames, which depend on what it has compiled. */
const NATIVE_PLUMBING = /^lib(?:c|log|base)\.so|Runtime::Abort|\((?:art_quick_|nterp_)/;

/** `lines` have no logcat prefix. The frames are those of the last cause. */
export function javaCrashOf(lines: readonly string[]): Crash {
  let process = lines[0]?.includes('IN SYSTEM PROCESS') ? 'system_server' : undefined;
  let [summary, exception] = ['', ''];
  let frames: string[] = [];
  for (const line of lines) {
    const frame = JAVA_FRAME.exec(line)?.[1];
    if (frame) frames.push(frame);
    else if (!exception || line.startsWith('Caused by: ') || frames.length === 0) {
      process ??= /^Process: ([^,\s]+)/.exec(line)?.[1];
      const name = JAVA_EXCEPTION.exec(line)?.[1];
      if (name) [summary, exception, frames] = [line.replace('Caused by: ', ''), name, []];
      // Tradefed lists one crash after another.
    } else if (JAVA_EXCEPTION.test(line)) break;
  }
  const own = frames.filter((frame) => !JAVA_PLUMBING.test(frame));
  // The compiler numbers lambdas and anonymous classes anew in each build.
  const steady = (own.length > 0 ? own : frames).map((frame) => frame.replace(/(\$|Lambda)\d+/g, '$1'));
  const signature = signatureOf(exception || 'Exception', steady, process);
  return { kind: 'java', process, summary, signature, frames: frames.slice(0, MAX_FRAMES) };
}

/** `lines` are a tombstone, or only the line in which libc reports the signal. */
export function nativeCrashOf(lines: readonly string[]): Crash {
  const find = (pattern: RegExp) => lines.map((line) => pattern.exec(line)?.[1]).find(Boolean);
  const process = find(/>>> (.+) <<</) ?? find(/, pid \d+ \((.+)\)/) ?? find(/^app: (?!null)(.+)/);
  const signal = find(/signal \d+ \((SIG\w+)\)/) ?? 'Signal';
  const frames: string[] = [];
  for (const line of lines) {
    const [, library, name] = NATIVE_FRAME.exec(line.slice(0, 2000)) ?? [];
    if (!library) continue;
    // Another thread, or another crash.
    if (frames.length > 0 && line.includes('#00 pc')) break;
    frames.push(library.replace(/.*\//, '') + (name ? ` (${name.replace(/(?<=\w)\(.*/, '')})` : ''));
  }
  const own = frames.filter((frame) => !NATIVE_PLUMBING.test(frame));
  const cause = find(/^(?:Abort message|Cause): (.+)/);
  // A stripped library has no functions' names, and its own says too little.
  const where = own.slice(0, SIGNATURE_FRAMES).some((frame) => frame.includes('(')) ? '' : ` in ${process ?? '?'}`;
  const signature = own.length > 0 ? signatureOf(signal + where, own) : signal + where;
  const summary = cause ? `${signal}: ${cause}` : signal;
  return { kind: 'native', process, summary, signature, frames: frames.slice(0, MAX_FRAMES) };
}

function signatureOf(what: string, frames: readonly string[], process = '?'): string {
  return frames.length > 0 ? `${what} at ${frames.slice(0, SIGNATURE_FRAMES).join(' < ')}` : `${what} in ${process}`;
}

const APPENDED = /(Java |Native )?Crash Messages sorted from most recent:/g;

/** The most recent crash of each kind that Tradefed has appended to a failure's text. A native one comes first. */
export function appendedCrashes(text = ''): Crash[] {
  if (!text.includes('Crash Messages')) return [];
  const crashes: Crash[] = [];
  const parts = text.split(APPENDED);
  for (let at = 1; at < parts.length; at += 2) {
    const lines = parts[at + 1]!.trim().split(/\r?\n/);
    if (parts[at] === 'Native ') crashes.unshift(nativeCrashOf(lines));
    else if (lines.some((line) => JAVA_EXCEPTION.test(line))) crashes.push(javaCrashOf(lines));
  }
  return crashes;
}

/** The line of a stored message that names its crash. Clusters, known issues and searches see it there. */
export function crashLineOf(message = ''): string | undefined {
  return CRASH_LINE.exec(message)?.[0];
}

/** A message names one crash, the first that it was given. */
export function withCrash(message = '', { signature }: Pick<Crash, 'signature'>): string {
  if (crashLineOf(message)) return message;
  return withSecondLine(message, `Crash signature: ${signature.slice(0, MAX_SIGNATURE_LENGTH).toWellFormed().trim()}`);
}
