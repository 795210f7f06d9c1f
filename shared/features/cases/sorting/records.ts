// Results as bytes, while they wait in memory for the end of their run. Never stored.
// A record is its length, a head, its position in the file, the name and, if it has any, its details.
import { ByteList, ByteRange } from '../../../model/bytes';
import { Result, type CaseResult } from '../../../model/cases';

/** The head has the index of the outcome in its low bits, then these, then the length of the name. */
const RESULTS = Result.options;
const RESULT_BITS = 0b111;
const FAILED_BEFORE = 0b1000;
const COPIED = 0b10000;
const REPEATS = [undefined, 'distinct', 'unknown'] as const;
const REPEATS_SHIFT = 5;
const AGGREGATE_SHIFT = 7;
const TWO_BITS = 0b11;
const LENGTH_SHIFT = 9;

/** Offsets in a record. */
const HEAD = 4;
const POSITION = 8;
const NAME = 12;
/** Offsets in the details. A measure that is absent is NaN. The texts are the message, the trace and, unless it is
 * that of an earlier record, the origin. */
const DURATION = 0;
const STARTED_AT = 8;
const MESSAGE_LENGTH = 16;
const TRACE_LENGTH = 20;
const ATTEMPT = 24;
const ORIGIN_START = 28;
const ORIGIN_LENGTH = 32;
const TEXTS = 36;

export interface HeldResult extends Omit<CaseResult, 'name' | 'origin'> {
  name: ByteRange;
  position: number;
  /** Only the repeats of a name need it, so it stays unread. */
  originJson?: ByteRange;
}

export class RecordWriter {
  readonly bytes = new ByteList();
  /** Neighbours mostly share one. */
  private origin?: { parts: readonly string[]; start: number; length: number };

  /** Leaves out the name. */
  add(result: CaseResult, position: number): void {
    const { bytes } = this;
    const start = bytes.reserve(NAME);
    const flags =
      (result.failedBefore ? FAILED_BEFORE : 0) |
      (result.copied ? COPIED : 0) |
      (result.repeats ? REPEATS.indexOf(result.repeats) << REPEATS_SHIFT : 0) |
      ((result.aggregateLevel ?? 0) << AGGREGATE_SHIFT);
    const { message, trace, durationMs, startedAt, origin, attempt } = result;
    if ((message ?? trace ?? durationMs ?? startedAt ?? origin ?? attempt) !== undefined) this.addDetails(result);
    bytes.view.setUint32(start, bytes.length - start, true);
    bytes.view.setUint32(start + HEAD, RESULTS.indexOf(result.result) | flags, true);
    bytes.view.setUint32(start + POSITION, position, true);
  }

  /** Copies a record that has no name, and gives it one. */
  addNamed({ view, start, length }: ByteRange, name: ByteRange): void {
    const { bytes } = this;
    const to = bytes.reserve(NAME);
    bytes.view.setUint32(to + HEAD, view.getUint32(start + HEAD, true) | (name.length << LENGTH_SHIFT), true);
    bytes.view.setUint32(to + POSITION, view.getUint32(start + POSITION, true), true);
    bytes.addBytes(name);
    if (length > NAME) {
      const from = start + NAME;
      const details = bytes.length;
      const textBytes = view.getUint32(from + MESSAGE_LENGTH, true) + view.getUint32(from + TRACE_LENGTH, true);
      bytes.addBytes(new ByteRange(view, from, TEXTS + textBytes));
      bytes.view.setUint32(details + ORIGIN_START, bytes.length, true);
      bytes.addBytes(originAt(view, from));
    }
    bytes.view.setUint32(to, bytes.length - to, true);
  }

  clear(): void {
    this.bytes.length = 0;
    this.origin = undefined;
  }

  /** Where each record starts. */
  starts(): Uint32Array {
    const { view, length } = this.bytes;
    let count = 0;
    for (let start = 0; start < length; start += view.getUint32(start, true)) count++;
    const starts = new Uint32Array(count);
    for (let at = 1; at < count; at++) starts[at] = starts[at - 1]! + view.getUint32(starts[at - 1]!, true);
    return starts;
  }

  private addDetails({ message, trace, durationMs = NaN, startedAt = NaN, origin, attempt = 0 }: CaseResult): void {
    const { bytes } = this;
    const start = bytes.reserve(TEXTS);
    const messageLength = message ? bytes.addText(message) : 0;
    const traceLength = trace ? bytes.addText(trace) : 0;
    if (origin && origin !== this.origin?.parts) {
      this.origin = { parts: origin, start: bytes.length, length: bytes.addText(JSON.stringify(origin)) };
    }
    bytes.view.setUint32(start + ORIGIN_START, origin ? this.origin!.start : 0, true);
    bytes.view.setUint32(start + ORIGIN_LENGTH, origin ? this.origin!.length : 0, true);
    bytes.view.setFloat64(start + DURATION, durationMs, true);
    bytes.view.setFloat64(start + STARTED_AT, startedAt, true);
    bytes.view.setUint32(start + MESSAGE_LENGTH, messageLength, true);
    bytes.view.setUint32(start + TRACE_LENGTH, traceLength, true);
    bytes.view.setInt32(start + ATTEMPT, attempt, true);
  }
}

export function recordAt(view: DataView, start: number): ByteRange {
  return new ByteRange(view, start, view.getUint32(start, true));
}

function nameAt(view: DataView, start: number): ByteRange {
  return new ByteRange(view, start + NAME, view.getUint32(start + HEAD, true) >>> LENGTH_SHIFT);
}

function originAt(view: DataView, details: number): ByteRange {
  return new ByteRange(
    view,
    view.getUint32(details + ORIGIN_START, true),
    view.getUint32(details + ORIGIN_LENGTH, true),
  );
}

/** A small number that stands for all that a record says, if it has no name and no details. */
export function plainHeadAt(view: DataView, start: number): number | undefined {
  return view.getUint32(start, true) === NAME ? view.getUint32(start + HEAD, true) : undefined;
}

export function resultAt(view: DataView, start: number, name = nameAt(view, start)): HeldResult {
  const head = view.getUint32(start + HEAD, true);
  const result: HeldResult = {
    name,
    position: view.getUint32(start + POSITION, true),
    result: RESULTS[head & RESULT_BITS]!,
    failedBefore: head & FAILED_BEFORE ? true : undefined,
    copied: head & COPIED ? true : undefined,
    repeats: REPEATS[(head >>> REPEATS_SHIFT) & TWO_BITS],
    aggregateLevel: (head >>> AGGREGATE_SHIFT) & TWO_BITS,
    attempt: 0,
    message: undefined,
    trace: undefined,
    durationMs: undefined,
    startedAt: undefined,
    originJson: undefined,
  };
  const details = start + NAME + (head >>> LENGTH_SHIFT);
  const end = start + view.getUint32(start, true);
  if (details === end) return result;
  const trace = details + TEXTS + view.getUint32(details + MESSAGE_LENGTH, true);
  const traceEnd = trace + view.getUint32(details + TRACE_LENGTH, true);
  result.message = between(view, details + TEXTS, trace)?.toString();
  result.trace = between(view, trace, traceEnd)?.toString();
  const origin = originAt(view, details);
  if (origin.length > 0) result.originJson = origin;
  result.durationMs = measureAt(view, details + DURATION);
  result.startedAt = measureAt(view, details + STARTED_AT);
  result.attempt = view.getInt32(details + ATTEMPT, true);
  return result;
}

function between(view: DataView, start: number, end: number): ByteRange | undefined {
  return start < end ? new ByteRange(view, start, end - start) : undefined;
}

function measureAt(view: DataView, start: number): number | undefined {
  const measure = view.getFloat64(start, true);
  return Number.isNaN(measure) ? undefined : measure;
}

/** The result as it was added. */
export function thaw({ name, originJson, ...result }: HeldResult): CaseResult {
  return { ...result, name: name.toString(), origin: originJson && (JSON.parse(originJson.toString()) as string[]) };
}
