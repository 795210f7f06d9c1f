import { tzOffset } from '@date-fns/tz';
import type { ReportSink } from '../../model/report';
import { quote } from '../../model/wording';

const TIMESTAMP =
  /^\s*(\d{4})[-/](\d\d)[-/](\d\d)[T ](\d\d:\d\d(?::\d\d)?)(?:[.,](\d+))? ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?(?:\[.*\])?\s*$/i;
/** As Mocha and TestNG write it. */
const GMT_DATE = /^(?:[A-Z][a-z]{2}, )?\d\d? [A-Z][a-z]{2} \d{4} \d\d:\d\d:\d\d GMT$/;
const MINUTE_MS = 60_000;
/** Tools write the epoch, shifted by their zone, for a test that never ran. */
const EARLIEST_MS = 24 * 60 * MINUTE_MS;

/** Microseconds, if `milliseconds` is a time at which a test can have run. */
export function fromEpochMs(milliseconds: number): number | undefined {
  const microseconds = Math.round(milliseconds * 1000);
  return milliseconds > EARLIEST_MS && Number.isSafeInteger(microseconds) ? microseconds : undefined;
}

/** Reads a file's times. Those without an offset are in the upload's `zone`, never in the server's. */
export class Clock {
  private lastMinute = NaN;
  private lastOffset = 0;
  private warned = false;

  constructor(
    private readonly zone: string | undefined,
    private readonly sink: Pick<ReportSink, 'warn'>,
  ) {}

  /** Microseconds since the epoch, from ISO 8601 and its near relatives, or from RFC 1123. */
  parse(text: string | undefined): number | undefined {
    if (!text) return undefined;
    const match = TIMESTAMP.exec(text);
    if (!match) return (GMT_DATE.test(text) ? fromEpochMs(Date.parse(text)) : undefined) ?? this.leaveOut(text);
    const [, year, month, day, time, fraction = '', offset] = match;
    const wallMs = Date.parse(`${year}-${month}-${day}T${time}Z`);
    if (Number.isNaN(wallMs)) return this.leaveOut(text);
    const minutes = offset === undefined ? this.offsetAt(wallMs) : minutesOf(offset);
    const seconds = fromEpochMs(wallMs - minutes * MINUTE_MS);
    return seconds && seconds + Number(fraction.slice(0, 6).padEnd(6, '0'));
  }

  private leaveOut(text: string): undefined {
    if (!this.warned)
      this.sink.warn(
        `The time ${quote(text)} cannot be read, and was left out. The parameter "start" gives a run its time.`,
      );
    this.warned = true;
  }

  private offsetAt(wallMs: number): number {
    const minute = Math.floor(wallMs / MINUTE_MS);
    if (this.zone !== undefined && minute !== this.lastMinute) {
      const guess = tzOffset(this.zone, new Date(wallMs));
      this.lastOffset = tzOffset(this.zone, new Date(wallMs - guess * MINUTE_MS));
      this.lastMinute = minute;
    }
    return this.lastOffset;
  }
}

function minutesOf(offset: string): number {
  const digits = offset.replace(/\D/g, '');
  return (offset.startsWith('-') ? -1 : 1) * (Number(digits.slice(0, 2)) * 60 + Number(digits.slice(2)));
}

/** From seconds as tools write them: `1.5`, `1.5s`, `1,234.5`, or `1,5` in a locale with a decimal comma. */
export function durationMsOf(seconds: string | undefined): number | undefined {
  if (!seconds) return undefined;
  let value = Number(seconds);
  if (Number.isNaN(value)) {
    const hasDecimalComma = seconds.lastIndexOf(',') > seconds.lastIndexOf('.');
    value = Number(hasDecimalComma ? seconds.replace(/[.\ss]/g, '').replace(',', '.') : seconds.replace(/[,\ss]/g, ''));
  }
  return value >= 0 && value < 1e9 ? Math.round(value * 1e6) / 1000 : undefined;
}
