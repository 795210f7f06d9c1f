// Sorted records, compressed in pieces.
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { ByteList, viewOf } from '../../../model/bytes';
import { type HeldResult, recordAt, resultAt } from './records';

/** The merge holds one unpacked piece of each spill, so a piece is small. */
export const PIECE_BYTES = 256 * 1024;
/** A piece is unpacked once and soon, so speed matters more than size. */
const FASTEST = { params: { [constants.BROTLI_PARAM_QUALITY]: 0, [constants.BROTLI_PARAM_LGWIN]: 18 } };

/** A piece that waits in memory, compressed. */
export class Squeezed {
  private readonly bytes: Buffer;
  readonly rawLength: number;

  constructor(raw: Buffer) {
    // A copy, since the compressor's result is a view of a much larger buffer.
    this.bytes = Buffer.from(brotliCompressSync(raw, FASTEST));
    this.rawLength = raw.length;
  }

  unpack(): Buffer {
    return brotliDecompressSync(this.bytes, { chunkSize: this.rawLength + constants.Z_MIN_CHUNK });
  }
}

export class Spill {
  private readonly pieces: Squeezed[] = [];

  constructor(view: DataView, starts: Uint32Array) {
    const piece = new ByteList();
    for (let at = 0; at < starts.length;) {
      while (at < starts.length && piece.length < PIECE_BYTES) piece.addBytes(recordAt(view, starts[at++]!));
      this.pieces.push(new Squeezed(piece.bytes));
      piece.length = 0;
    }
  }

  /** It uses up the spill. */
  *results(): Generator<HeldResult, undefined> {
    while (this.pieces.length > 0) {
      const view = viewOf(this.pieces.shift()!.unpack());
      for (let start = 0; start < view.byteLength; start += recordAt(view, start).length) yield resultAt(view, start);
    }
  }
}
