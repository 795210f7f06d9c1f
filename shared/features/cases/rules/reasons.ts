import { literalPattern } from '../../../model/api/known-issues';
import { blameIn } from '../../../model/error-identifiers';
import { crashLineOf } from './crashes';

/** Enough to tell reasons apart. What follows is mostly a dump of values. */
const MAX_REASON_LENGTH = 300;

/** What differs between failures of one cause. Digits inside a word such as `Camera2Exception` are part of a name. */
const VARYING = new RegExp(
  [
    /(?<![\w/])(?:\/[\w.@+=~-]+){2,}\/?/, // an absolute path
    /\b[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}\b/, // a UUID
    /\b0x[\da-fA-F]+|(?<=@)[\da-f]{4,}\b|\b(?:[\da-f]{6,}|[\dA-F]{8,})\b/, // an address or a hash
    /\b(?=[A-Z]*\d)[A-Z\d]{8,}\b/, // a device's serial
    /(?:(?<![\w-])-)?(?:(?<![A-Za-z\d])\d+(?:[.:,]\d+)*|\d+\b)/, // a number, a time or an IP address
  ]
    .map(({ source }) => `(?:${source})`)
    .join('|'),
);

/** GoogleTest begins a failure with a line that only says where it happened. */
const PLACE = /^(?:unknown file|\S+\.\w+(?::\d+|\(\d+\)))(?:: Failure)?$/;
/** Its lines that give values, and those after which it says no more about the check. */
const VALUE_LINE = /^(?:Which is|Actual):/;
const END_OF_CHECK = /^(?:$|Google Test trace:|Stack trace:)/;
const TRACEBACK = 'Traceback (most recent call last):';
const MAX_DERIVED_MESSAGE_LENGTH = 1000;

/** A failure's message. Producers that cut it from the first line of the trace can leave only a heading. */
export function explainFailure(message: string | undefined, trace: string | undefined): string | undefined {
  if (!trace) return message || trace;
  if (message && message !== TRACEBACK && !PLACE.test(message)) return message;
  const text = trace.trim();
  const first = text.split(/\r?\n/, 1)[0]!;
  if (message && message !== first) return message;
  const derived = first === TRACEBACK ? (text.match(/^\w[\w.]*(?:: .*)?$/gm)?.at(-1) ?? first) : first;
  return (PLACE.test(first) ? text : derived).slice(0, MAX_DERIVED_MESSAGE_LENGTH);
}

/** The first line of a message or, where that is only a place, the lines of its first check. */
export function linesOfCause(message: string): string[] {
  const [first = '', ...rest] = message
    .trimStart()
    .split('\n')
    .map((line) => line.trim());
  if (!PLACE.test(first)) return [first];
  const end = rest.findIndex((line) => END_OF_CHECK.test(line) || PLACE.test(line));
  return [first, ...rest.slice(0, end < 0 ? undefined : end)];
}

/** What a message says of the cause, with `*` for what varies. As a known issue's reason, it matches the message. */
export function maskReason(message = ''): string {
  const crash = crashLineOf(message);
  if (crash) return literalPattern(crash);
  const start = message
    .trimStart()
    .slice(0, MAX_REASON_LENGTH)
    .replace(/[\ud800-\udbff]$/, '');
  return linesOfCause(start)
    .filter((line, at) => at === 0 || !VALUE_LINE.test(line))
    .map(maskLine)
    .join('*')
    .replace(/(\\.)|\*+/g, (_, escaped?: string) => escaped ?? '*');
}

function maskLine(line: string): string {
  return line
    .split(VARYING)
    .map((text) => literalPattern(text).replace(/(?<=(?:^|[^\\])(?:\\\\)*)\\$/, '\\\\'))
    .join('*');
}

/** The words of Tradefed and adb. They are narrow, since "Bluetooth device not found" is a case's own failure. */
const DEVICE_LOST = [
  /\bDevice(?:NotAvailable|Unresponsive|Disconnected)(?:Exception)?\b|\bDEVICE_(?:UNAVAILABLE|UNRESPONSIVE)\b/,
  /\b(?:adb|error|AdbCommandRejectedException): (?:device (?:offline|unauthorized|not found)|no devices)/,
  /^(?:adb: |error: |\S*AdbCommandRejectedException: )?device (?:'?(?=\S*\d)[\w.:-]+'? )?(?:is |went |was )?(?:offline|lost|not available|disconnected)\b/i,
  /(?:^|adb: |error: |AdbCommandRejectedException: )device '[\w.:-]+' not found/,
];

/** Tradefed's error identifier has the last word: a device that the product took down was not lost by the lab. */
export function saysDeviceLost(message = ''): boolean {
  const blame = blameIn(message);
  if (blame) return blame === 'lost';
  const start = message.slice(0, MAX_REASON_LENGTH);
  return /device/i.test(start) && DEVICE_LOST.some((words) => words.test(start));
}

export function saysLabFault(message = ''): boolean {
  return saysDeviceLost(message) || blameIn(message) === 'lab';
}
