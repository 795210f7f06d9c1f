// Sorted records, compressed in pieces.
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { ByteList, viewOf } from '../../../model/bytes';
import { type HeldResult, recordAt, resultAt } from './records';

/** The merge holds one unpacked piece of each spill, so a piece is small. */
const PIECE_BYTES = 256 * 1024;
/** A piece is unpacked once and soon, so speed matters more than size. */
const FASTEST = { params: { [constants.BROTLI_PARAM_QUALITY]: 0, [constants.BROTLI_PARAM_LGWIN]: 18 } };

export class Spill {
  private readonly pieces: { bytes: Buffer; rawLength: number }[] = [];

  constructor(view: DataView, starts: Uint32Array) {
    const piece = new ByteList();
    for (let at = 0; at < starts.length;) {
      while (at < starts.length && piece.length < PIECE_BYTES) piece.addBytes(recordAt(view, starts[at++]!));
      const raw = piece.take();
      // A copy, since the compressor's result is a view of a much larger buffer.
      this.pieces.push({ bytes: Buffer.from(brotliCompressSync(raw, FASTEST)), rawLength: raw.length });
    }
  }

  /** It uses up the spill. */
  *results(): Generator<HeldResult, undefined> {
    while (this.pieces.length > 0) {
      const { bytes, rawLength } = this.pieces.shift()!;
      const view = viewOf(brotliDecompressSync(bytes, { chunkSize: rawLength + constants.Z_MIN_CHUNK }));
      for (let start = 0; start < rawLength; start += recordAt(view, start).length) yield resultAt(view, start);
    }
  }
}
