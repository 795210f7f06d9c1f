// Sorted records, compressed in pieces.
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { viewOf } from '../../../model/bytes';
import { type HeldResult, recordAt, RecordWriter, resultAt } from './records';
import type { SortedPart } from './sorted-part';

/** The merge holds one unpacked piece of each spill, so a piece is small. */
const PIECE_BYTES = 256 * 1024;
/** A piece is unpacked once and soon, so speed matters more than size. */
const FASTEST = { params: { [constants.BROTLI_PARAM_QUALITY]: 0, [constants.BROTLI_PARAM_LGWIN]: 18 } };

/** A piece that waits in memory, compressed. */
export class Squeezed {
  private readonly bytes: Buffer;
  private readonly rawLength: number;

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

  constructor(part: SortedPart) {
    const piece = new RecordWriter();
    const endPiece = () => {
      this.pieces.push(new Squeezed(piece.bytes.bytes));
      piece.clear();
    };
    part.copyTo(piece, () => piece.bytes.length >= PIECE_BYTES && endPiece());
    if (piece.bytes.length > 0) endPiece();
  }

  /** It uses up the spill. */
  *results(): Generator<HeldResult, undefined> {
    while (this.pieces.length > 0) {
      const view = viewOf(this.pieces.shift()!.unpack());
      for (let start = 0; start < view.byteLength; start += recordAt(view, start).length) yield resultAt(view, start);
    }
  }
}
