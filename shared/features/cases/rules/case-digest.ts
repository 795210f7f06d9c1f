import { createHash, hash, type Hash } from 'node:crypto';
import { ByteList } from '../../../model/bytes';
import type { FoldedCase } from '../../../model/cases';

const HELD_BYTES = 256 * 1024;

/**
 * A digest of what a run's cases say, for the run's ID. It is of four streams, each in the order of the names, which may
 * be given in pieces of any size: so it does not depend on how the cases are cut into blocks, and a case that has only a
 * name and an outcome costs no call. A change to what the streams hold needs a new `READER_VERSION`.
 */
export class CaseDigest {
  private readonly codes: Uint8Array[] = [];
  /** Most runs are tiny, and making a `Hash` would cost them more than the hashing. */
  private details?: Hash;
  private readonly heldDetails = new ByteList();

  /** See `case-code.ts`. */
  addCodes(codes: Uint8Array): void {
    this.codes.push(codes);
  }

  addDetails(position: number, { message, trace, durationMs, attempts }: Omit<FoldedCase, 'name'>): void {
    // Beside a trace, the message may be one that we derived from it.
    const text = trace || message;
    if (!text && !attempts && durationMs === undefined) return;
    const held = this.heldDetails;
    const start = held.reserve(20);
    const [textBytes, attemptBytes] = [text ? held.addText(text) : 0, attempts ? held.addText(attempts.join()) : 0];
    held.view.setUint32(start, position, true);
    held.view.setUint32(start + 4, textBytes, true);
    held.view.setUint32(start + 8, attemptBytes, true);
    held.view.setFloat64(start + 12, durationMs ?? -1, true);
    if (held.length > HELD_BYTES) (this.details ??= createHash('sha256')).update(held.take());
  }

  /** `names` is from `NamesDigest`. */
  end(names: string): string {
    const { bytes } = this.heldDetails;
    const details = this.details?.update(bytes).digest('base64') ?? hash('sha256', bytes, 'base64');
    return names + hash('sha256', Buffer.concat(this.codes), 'base64') + details;
  }
}

/** The two streams of the names, which runs that have the same ones share. */
export class NamesDigest {
  private readonly names = createHash('sha256');
  private readonly lengths = createHash('sha256');

  /** `text` is the names in UTF-8, one after another. */
  addNames(text: Uint8Array, byteLengths: readonly number[]): void {
    this.names.update(text);
    this.lengths.update(new Uint32Array(byteLengths));
  }

  end(): string {
    return this.names.digest('base64') + this.lengths.digest('base64');
  }
}
