import { stripVTControlCharacters } from 'node:util';
import { type TextFile } from '../format';
import { located } from '../refusal';

/** The rest of a longer line is dropped as it is read, so a log without line ends costs no memory. */
export const MAX_LINE_CHARACTERS = 2 ** 22;
/** `adb shell` on Windows doubles the carriage return. */
const LINE_END = /\r{0,2}\n|\r/;
/** As GitHub Actions, Azure Pipelines, Jenkins and `ts` put it before each line. */
const TIME_STAMP =
  /^\[?(?:\d{4}-\d\d-\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?\]?(?: |$)/gm;

/** One line or several, without the colours and time stamps of a log. */
export function asPrinted(logged: string): string {
  return (logged.includes('\x1b') ? stripVTControlCharacters(logged) : logged).replace(TIME_STAMP, '');
}

/** Whether a format of lines may be sought in a file that begins so. XML and a test's program can quote any. */
export function isPlainText(head: string): boolean {
  return !/^\s*<\D/.test(head) && !head.startsWith('\x7fELF');
}

/** The lines that each piece completes, and the number of the first of them, counted from 1. */
export async function* linesOf(pieces: AsyncIterable<string>): AsyncIterable<{ lines: string[]; first: number }> {
  let first = 1;
  let unfinished = '';
  /** Carriage returns at the end of a piece, which may be half of a line end. */
  let held = '';
  for await (const piece of pieces) {
    const text = held + piece;
    held = /\r*$/.exec(text.slice(-2))![0];
    const lines = text.slice(0, text.length - held.length).split(text.includes('\r') ? LINE_END : '\n');
    lines[0] = unfinished.length < MAX_LINE_CHARACTERS ? unfinished + lines[0] : unfinished;
    unfinished = lines.pop()!;
    yield { lines, first };
    first += lines.length;
  }
  if (unfinished) yield { lines: [unfinished], first };
}

/** For logs, whose lines it gives `asPrinted`. `onLine` may throw `InvalidUpload`, to which the file and line are added. */
export async function readLines(file: TextFile, onLine: (line: string) => void): Promise<void> {
  for await (const { lines, first } of linesOf(file.pieces)) {
    let at = 0;
    try {
      for (; at < lines.length; at++) onLine(asPrinted(lines[at]!));
    } catch (error) {
      throw located(error, file.name, first + at);
    }
  }
}
