// An upload's bytes as they were sent. Text shrinks to a tenth or less, so it is kept in Brotli, under a name that says so.
import { randomUUID } from 'node:crypto';
import { pipeline, Readable, type Transform } from 'node:stream';
import { constants, createBrotliCompress, createBrotliDecompress } from 'node:zlib';
import { type Bytes, HEAD_BYTES, inBlocks, peek, sliceOf } from '../../formats/input/bytes';
import { InvalidUpload } from '../../model/errors';
import type { UploadSource } from '../../model/report';
import type { Objects } from '../../platform/objects';
import { UPLOADS_FOLDER } from '../../storage/collection';

const COMPRESSED = '.br';
/** At this quality Brotli keeps up with a fast network, and compresses each piece by itself. */
const PARAMS = { [constants.BROTLI_PARAM_QUALITY]: 1, [constants.BROTLI_PARAM_LGWIN]: 18 };
const PIECE_BYTES = 256 * 1024;

async function* through(transform: Transform, bytes: Bytes): Bytes {
  // Any fault also destroys `transform`, and so reaches its reader.
  yield* pipeline(Readable.from(bytes, { objectMode: false }), transform, () => {});
}

/** Answers with the object's name, which is random, since the upload's ID is known only after the last byte. */
export async function putRawFile(objects: Objects, content: Buffer | Bytes): Promise<string> {
  const put = (name: string, stored: Buffer | Bytes) => objects.put(name, stored).then(() => name);
  const name = UPLOADS_FOLDER + randomUUID();
  if (Buffer.isBuffer(content)) return put(name, content);
  const { head, bytes } = await peek(content, HEAD_BYTES, 1);
  // An archive has zeros in its first header. It is read in ranges, and is mostly compressed already.
  if (head.includes(0)) return put(name, bytes);
  const compressor = createBrotliCompress({ params: PARAMS, chunkSize: PIECE_BYTES });
  return put(name + COMPRESSED, through(compressor, inBlocks(bytes, PIECE_BYTES)));
}

export function rawFileOf(objects: Objects, { object, bytes: size }: { object: string; bytes: number }): UploadSource {
  if (!object.endsWith(COMPRESSED)) return { size, read: (range) => objects.read(object, range) };
  async function* whole(): Bytes {
    try {
      yield* through(createBrotliDecompress({ chunkSize: PIECE_BYTES }), objects.read(object));
    } catch (error) {
      const isBrotliFault = /^(Z_|ERR__ERROR)/.test(String((error as { code?: unknown }).code));
      throw isBrotliFault ? new InvalidUpload('The stored copy of the file is damaged.') : error;
    }
  }
  return { size, read: (range) => (range ? sliceOf(whole(), range) : whole()) };
}
