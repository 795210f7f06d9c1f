// The lines of a logcat: `threadtime`, with or without a year, a zone and a UID, and the forms `time` and Firebase's.

/** Lowest first. */
export const LOG_LEVELS = ['V', 'D', 'I', 'W', 'E', 'F'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export interface LogLine {
  /** `MM-DD hh:mm:ss.mmm` */
  time: string;
  pid: string;
  tid?: string;
  level: LogLevel;
  tag: string;
  text: string;
}

const TIME = String.raw`^(?:\d{4}-)?(\d\d-\d\d \d\d:\d\d:\d\d\.\d+)(?: [+-]\d{4})?`;
const THREADTIME = new RegExp(String.raw`${TIME} +(?:\S+ +)??(\d+) +(\d+) ([VDIWEFA]) (.{0,99}?):(?: |$)`);
const BRIEF = new RegExp(String.raw`${TIME}:? ([VDIWEFA])/(.{0,99}?)\( *(\d+)\):(?: |$)`);

export function parseLogLine(line: string): LogLine | undefined {
  let time, pid, tid, level, tag;
  let match = THREADTIME.exec(line);
  if (match) [, time, pid, tid, level, tag] = match;
  else if ((match = BRIEF.exec(line))) [, time, level, tag, pid] = match;
  else return undefined;
  const text = line.slice(match[0].length);
  return { time: time!, pid: pid!, tid, level: (level === 'A' ? 'F' : level) as LogLevel, tag: tag!.trim(), text };
}
