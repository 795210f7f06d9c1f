import { LIMITS } from '../../model/limits';
import { invalidFile } from '../refusal';

export type Bytes = AsyncIterable<Buffer>;

/** How much of a file its format is told by. */
export const HEAD_BYTES = 64 * 1024;
/** A large compressed tar is unpacked again for each file that did not fit in memory. */
const MAX_REREAD_GIB = 8;

/** Reads ahead for a head of `size` bytes, but waits only for `least`. `bytes` still yields everything. */
export async function peek(
  input: Bytes,
  size: number,
  least = size,
): Promise<{ head: Buffer; bytes: Bytes; close(): Promise<void> }> {
  const iterator = input[Symbol.asyncIterator]();
  const ahead: Buffer[] = [];
  let length = 0;
  while (length < least) {
    const next = await iterator.next();
    if (next.done) break;
    ahead.push(next.value);
    length += next.value.length;
  }
  async function* bytes(): Bytes {
    yield* ahead;
    if (length >= least) yield* { [Symbol.asyncIterator]: () => iterator };
  }
  const close = async () => void (await iterator.return?.());
  return { head: Buffer.concat(ahead, Math.min(length, size)), bytes: bytes(), close };
}

/** The same bytes in blocks of `size`, of which only the last can be shorter. */
export async function* inBlocks(bytes: Bytes, size: number): Bytes {
  let [held, length] = [[] as Buffer[], 0];
  for await (const piece of bytes) {
    held.push(piece);
    if ((length += piece.length) < size) continue;
    let rest = held.length > 1 ? Buffer.concat(held) : piece;
    for (; rest.length >= size; rest = rest.subarray(size)) yield rest.subarray(0, size);
    [held, length] = [rest.length > 0 ? [rest] : [], rest.length];
  }
  if (length > 0) yield Buffer.concat(held);
}

/** `end` is exclusive. */
export async function* sliceOf(bytes: Bytes, { start, end }: { start: number; end: number }): Bytes {
  let offset = 0;
  for await (const piece of bytes) {
    if (offset + piece.length > start) yield piece.subarray(Math.max(start - offset, 0), end - offset);
    offset += piece.length;
    if (offset >= end) return;
  }
}

/** Counts what one upload unpacks to, over all its archives. */
export class UnpackedBudget {
  /** What its tars hold in memory. */
  keptBytes = 0;
  private spent = 0;
  private spentAgain = 0;

  /** Refuses the upload if `bytes` more would be too many. */
  check(bytes: number, name: string): void {
    if (this.spent + bytes <= LIMITS.uploadBytes) return;
    throw invalidFile(name, `The upload unpacks to more than the limit of ${LIMITS.uploadBytes / 2 ** 30} GiB.`);
  }

  spend(bytes: number, name: string): void {
    this.check(bytes, name);
    this.spent += bytes;
  }

  spendAgain(bytes: number, name: string): void {
    this.spentAgain += bytes;
    if (this.spentAgain <= MAX_REREAD_GIB * 2 ** 30) return;
    throw invalidFile(
      name,
      `Reaching its files takes more than the limit of ${MAX_REREAD_GIB} GiB of unpacking. Upload a zip.`,
    );
  }
}

/** Charges the budget once for a compressed file, however often it is unpacked. */
export class Meter {
  private furthest = 0;

  constructor(
    readonly budget: UnpackedBudget,
    readonly name: string,
  ) {}

  /** Refuses the upload if the file may not be `size` long. */
  check(size: number): void {
    this.budget.check(size - this.furthest, this.name);
  }

  /** `bytes` more were unpacked, up to `position`. */
  advance(position: number, bytes: number): void {
    if (position <= this.furthest) return this.budget.spendAgain(bytes, this.name);
    this.budget.spend(position - this.furthest, this.name);
    this.furthest = position;
  }
}
