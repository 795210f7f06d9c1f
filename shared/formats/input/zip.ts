import { pipeline, Readable } from 'node:stream';
import { crc32, createInflateRaw } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import yauzl from 'yauzl';
import { InvalidUpload, messageOf } from '../../model/errors';
import type { UploadSource } from '../../model/report';
import { isXtsLog } from '../layout';
import { invalidFile } from '../refusal';
import { type ArchiveMember, Listing } from './archive';
import type { Bytes, UnpackedBudget } from './bytes';
import { textOf } from './text';

/** A range of the source can cost a request, while a zip is read in many small steps. */
const BLOCK_BYTES = 4 * 2 ** 20;
const INFLATED_PIECE_BYTES = 512 * 1024;
const MAX_INNER_ZIP_MIB = 128;

export function isZip(head: Buffer): boolean {
  return ['PK\x03\x04', 'PK\x05\x06'].includes(head.toString('latin1', 0, 4));
}

/** The files of a zip, in its order. Their declared sizes are charged at once, and enforced while they are read. */
export async function listZip(source: UploadSource, archive: string, budget: UnpackedBudget): Promise<ArchiveMember[]> {
  const reader = new BlockReader(source);
  const members: ArchiveMember[] = [];
  try {
    const options = { lazyEntries: true, autoClose: false, decodeStrings: false };
    const zip = await yauzl.fromRandomAccessReaderPromise(reader, source.size, options);
    const listing = new Listing('zip', archive);
    listing.checkCount(zip.entryCount);
    for await (const entry of zip.eachEntry()) {
      const path = listing.add(textOf(entry.fileNameRaw));
      // Gigabytes of logs must not cost an upload its results. What reads them has a limit of its own.
      if (!isXtsLog(path)) budget.spend(entry.uncompressedSize, archive);
      const checksum = `${entry.crc32}:${entry.uncompressedSize}`;
      if (/[^/]$/.test(path)) members.push({ path, archive, checksum, open: () => unpack(zip, entry, path, reader) });
    }
  } catch (error) {
    throw reader.explain(error, archive);
  }
  return members;
}

async function* unpack(zip: yauzl.ZipFile, entry: yauzl.Entry, path: string, reader: BlockReader): Bytes {
  if (entry.isEncrypted()) throw invalidFile(path, 'The file is encrypted. Zip it without a password.');
  if (!entry.canDecodeFileData()) {
    throw invalidFile(path, `The zip uses compression method ${entry.compressionMethod}. Only deflate is read.`);
  }
  let checksum = 0;
  try {
    for await (const piece of await contentOf(zip, entry)) {
      checksum = crc32(piece, checksum);
      yield piece;
    }
  } catch (error) {
    throw reader.explain(error, path);
  }
  if (checksum !== entry.crc32) throw invalidFile(path, 'The zip is damaged: the checksum of this file is wrong.');
}

async function contentOf(zip: yauzl.ZipFile, entry: yauzl.Entry): Promise<Bytes> {
  const isLarge = entry.isCompressed() && entry.uncompressedSize > INFLATED_PIECE_BYTES;
  if (!isLarge) return (await zip.openReadStreamPromise(entry)) as Bytes;
  return inflated(await zip.openReadStreamPromise(entry, { decodeFileData: false }), entry.uncompressedSize);
}

/** yauzl inflates 16 KiB at a time, and the trips to the thread pool then take as long as the work. */
async function* inflated(packed: Readable, declaredSize: number): Bytes {
  let size = 0;
  // Any fault also destroys the last stream, and so reaches its reader.
  for await (const piece of pipeline(
    packed,
    createInflateRaw({ chunkSize: INFLATED_PIECE_BYTES }),
    () => {},
  ) as Bytes) {
    if ((size += piece.length) > declaredSize) throw new Error('too many bytes in the stream');
    yield piece;
  }
}

/** A zip is read from its end, which a stream out of another archive does not allow. */
export async function holdInMemory(bytes: Bytes, name: string): Promise<UploadSource> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of bytes) {
    size += piece.length;
    if (size > MAX_INNER_ZIP_MIB * 2 ** 20) {
      throw invalidFile(name, `A zip inside an archive has a limit of ${MAX_INNER_ZIP_MIB} MiB. Upload it by itself.`);
    }
    pieces.push(piece);
  }
  const whole = Buffer.concat(pieces.splice(0));
  return { size, read: (range) => Readable.from([whole.subarray(range?.start, range?.end)]) };
}

class BlockReader extends yauzl.RandomAccessReader {
  private sourceFault?: { error: unknown };
  private readonly blocks = new LRUCache<number, Promise<Buffer>>({ max: 3, memoMethod: (index) => this.load(index) });

  constructor(private readonly source: UploadSource) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(this.range(start, Math.min(end, this.source.size)), { objectMode: false });
  }

  /** yauzl reports a fault of the source just as it does a fault of the zip, but only the second is final. */
  explain(error: unknown, name: string): unknown {
    if (this.sourceFault) return this.sourceFault.error;
    if (error instanceof InvalidUpload) return error;
    return invalidFile(name, `The zip is truncated or damaged (${messageOf(error).replace(/\.$/, '')}).`);
  }

  private async *range(start: number, end: number): Bytes {
    for (let index = Math.floor(start / BLOCK_BYTES); index * BLOCK_BYTES < end; index++) {
      const offset = index * BLOCK_BYTES;
      yield (await this.blocks.memo(index)).subarray(Math.max(start - offset, 0), end - offset);
    }
  }

  private async load(index: number): Promise<Buffer> {
    const start = index * BLOCK_BYTES;
    const end = Math.min(start + BLOCK_BYTES, this.source.size);
    const pieces: Buffer[] = [];
    try {
      for await (const piece of this.source.read({ start, end })) pieces.push(piece);
    } catch (error) {
      this.sourceFault = { error };
      throw error;
    }
    return Buffer.concat(pieces);
  }
}
