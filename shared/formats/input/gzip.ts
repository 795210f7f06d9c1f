import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { messageOf } from '../../model/errors';
import { invalidFile } from '../refusal';
import type { Bytes, Meter } from './bytes';

/** Real results shrink about 40 to 1. */
const SUSPECT_RATIO = 100;
const SUSPECT_BYTES = 16 * 2 ** 20;

export function isGzip(head: Buffer): boolean {
  return head[0] === 0x1f && head[1] === 0x8b;
}

/** Gzip does not declare its size. A suspect file is therefore measured, which is far quicker than parsing it. */
export async function* gunzip(open: () => Bytes, meter: Meter): Bytes {
  const { name } = meter;
  let unpacked = 0;
  let measured = false;
  for await (const { piece, packed } of inflate(open(), name, 64 * 1024)) {
    meter.advance((unpacked += piece.length), piece.length);
    if (!measured && unpacked > SUSPECT_BYTES && unpacked > packed * SUSPECT_RATIO) {
      let size = 0;
      for await (const { piece } of inflate(open(), name, 2 ** 20)) meter.check((size += piece.length));
      measured = true;
    }
    yield piece;
  }
}

async function* inflate(bytes: Bytes, name: string, chunkSize: number) {
  const input = Readable.from(bytes);
  const output = createGunzip({ chunkSize });
  // Any fault also destroys `output`, and so reaches the loop below.
  pipeline(input, output, () => {});
  try {
    for await (const piece of output as Bytes) yield { piece, packed: output.bytesWritten };
  } catch (error) {
    if (!String((error as { code?: unknown }).code).startsWith('Z_')) throw error;
    throw invalidFile(name, `The gzip data is truncated or damaged (${messageOf(error)}).`);
  }
}
