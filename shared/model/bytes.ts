// Text as bytes, for the millions of names of a large run. As strings, they cost more to keep, sort and join than to parse.

/** Each byte's place in the order of JavaScript's `<`, which puts U+E000 to U+FFFF after all that takes four bytes. */
const RANK_OF_BYTE = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte === 0xee || byte === 0xef ? byte + 8 : byte + 1,
);
export const RANKS = 256;
/** Up to here a loop copies more quickly than a call into the runtime. */
const MAX_LOOPED_BYTES = 256;
/** Growing copies everything, while room that is never written takes no memory. */
const MAX_SPARE_BYTES = 32_000_000;

/** Read as UTF-8, where it is text. The bytes must not change while it is in use. */
export class ByteRange {
  constructor(
    readonly view: DataView,
    readonly start: number,
    readonly length: number,
  ) {}

  /** Below `RANKS`. The end of the text comes first, as 0. */
  rankAt(offset: number): number {
    return offset < this.length ? RANK_OF_BYTE[this.view.getUint8(this.start + offset)]! : 0;
  }

  /** Where the two first differ, or `most`. The bytes before `from` are known to be equal. */
  sharedLength(other: ByteRange, from = 0, most = this.length): number {
    const end = Math.min(most, this.length, other.length);
    let at = from;
    while (at + 4 <= end && this.view.getInt32(this.start + at, true) === other.view.getInt32(other.start + at, true))
      at += 4;
    while (at < end && this.view.getUint8(this.start + at) === other.view.getUint8(other.start + at)) at++;
    return at;
  }

  /** Orders as `compareText` does. */
  compare(other: ByteRange, from = 0): number {
    const shared = this.sharedLength(other, from);
    return this.rankAt(shared) - other.rankAt(shared);
  }

  equals(other: ByteRange): boolean {
    return this.length === other.length && this.sharedLength(other) === this.length;
  }

  toBuffer(): Buffer {
    return Buffer.from(this.view.buffer, this.view.byteOffset + this.start, this.length);
  }

  toString(): string {
    return this.toBuffer().toString();
  }
}

export function viewOf(bytes: Buffer): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** A buffer that grows. Growing replaces `view`. */
export class ByteList {
  length = 0;
  private buffer = Buffer.allocUnsafe(256);
  view = viewOf(this.buffer);

  /** Good until the list changes. */
  get bytes(): Buffer {
    return this.buffer.subarray(0, this.length);
  }

  /** Adds bytes for the caller to set, and returns where they start. */
  reserve(count: number): number {
    this.makeRoom(count);
    return (this.length += count) - count;
  }

  /** Returns the number of bytes. */
  addText(text: string): number {
    this.makeRoom(text.length * 3);
    const count = this.buffer.write(text, this.length);
    this.length += count;
    return count;
  }

  addBytes(source: ByteRange): number {
    const { view: from, start, length } = source;
    const to = this.reserve(length);
    if (length > MAX_LOOPED_BYTES) return source.toBuffer().copy(this.buffer, to);
    const { view } = this;
    let at = 0;
    for (; at + 4 <= length; at += 4) view.setInt32(to + at, from.getInt32(start + at, true), true);
    for (; at < length; at++) view.setUint8(to + at, from.getUint8(start + at));
    return length;
  }

  /** Empties the list, and returns a copy of what it held. */
  take(): Buffer {
    const copy = Buffer.from(this.bytes);
    this.length = 0;
    return copy;
  }

  private makeRoom(count: number): void {
    const needed = this.length + count;
    if (needed <= this.buffer.length) return;
    const larger = Buffer.allocUnsafe(needed + Math.min(3 * needed, MAX_SPARE_BYTES));
    this.buffer.copy(larger, 0, 0, this.length);
    this.buffer = larger;
    this.view = viewOf(larger);
  }
}
