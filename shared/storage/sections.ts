// Several buffers in one, each compressed on its own so that a reader unpacks only the one it wants.
// Each is its stored length and its raw length (32 bits, little-endian), then Brotli, or itself if the two are equal.
import { promisify } from 'node:util';
import { brotliCompress, brotliCompressSync, brotliDecompress, brotliDecompressSync, constants } from 'node:zlib';

const HEADER_BYTES = 8;
/** Below this, starting the compressor costs more than the bytes it saves. */
const MIN_COMPRESSED_BYTES = 512;
/** Faster than gzip's fastest level, and smaller on case names. */
const QUALITY = 2;
/** Below this, packing or unpacking takes less time than a trip to the thread pool. */
const MIN_POOLED_BYTES = 64 * 1024;

const compress = promisify(brotliCompress);
const decompress = promisify(brotliDecompress);

export async function packSections(sections: readonly Buffer[]): Promise<Buffer> {
  return Buffer.concat((await Promise.all(sections.map(packSection))).flat());
}

function compressed(raw: Buffer): Buffer | Promise<Buffer> {
  if (raw.length < MIN_COMPRESSED_BYTES) return raw;
  const params = {
    [constants.BROTLI_PARAM_QUALITY]: QUALITY,
    [constants.BROTLI_PARAM_SIZE_HINT]: raw.length,
    // The default window makes every compressor allocate 8 MB, however little it is given.
    [constants.BROTLI_PARAM_LGWIN]: 18,
  };
  const options = { params, chunkSize: Math.min(raw.length, MIN_POOLED_BYTES) };
  return raw.length < MIN_POOLED_BYTES ? brotliCompressSync(raw, options) : compress(raw, options);
}

async function packSection(raw: Buffer): Promise<Buffer[]> {
  const packed = await compressed(raw);
  const stored = packed.length < raw.length ? packed : raw;
  const header = Buffer.allocUnsafe(HEADER_BYTES);
  header.writeUInt32LE(stored.length, 0);
  header.writeUInt32LE(raw.length, 4);
  return [header, stored];
}

function locate(packed: Buffer, index: number): { stored: Buffer; rawBytes: number } {
  let at = 0;
  for (let skipped = 0; skipped < index; skipped++) at += HEADER_BYTES + packed.readUInt32LE(at);
  const start = at + HEADER_BYTES;
  return { stored: packed.subarray(start, start + packed.readUInt32LE(at)), rawBytes: packed.readUInt32LE(at + 4) };
}

function unpackSectionSync(packed: Buffer, index: number): Buffer {
  const { stored, rawBytes } = locate(packed, index);
  return stored.length === rawBytes ? stored : brotliDecompressSync(stored, { chunkSize: rawBytes + 1 });
}

export async function unpackSection(packed: Buffer, index: number): Promise<Buffer> {
  const { stored, rawBytes } = locate(packed, index);
  if (stored.length === rawBytes || rawBytes < MIN_POOLED_BYTES) return unpackSectionSync(packed, index);
  return decompress(stored, { chunkSize: rawBytes + 1 });
}

/** Undefined for bytes that `packSections` did not make. */
export function countSections(bytes: Buffer): number | undefined {
  let [at, count] = [0, 0];
  for (; at + HEADER_BYTES <= bytes.length; count++) at += HEADER_BYTES + bytes.readUInt32LE(at);
  return at === bytes.length ? count : undefined;
}

export function jsonSection(value: unknown): Buffer {
  return Buffer.from(JSON.stringify(value));
}

export function parseSection<Value>(section: Buffer): Value {
  return JSON.parse(section.toString()) as Value;
}
