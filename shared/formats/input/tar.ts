// A tar has no index, and a compressed one can only be read from its start. It is therefore read once, to list it,
// and what its files hold is kept meanwhile, deflated. What does not fit is fetched by reading the tar again.
import { pipeline, Readable } from 'node:stream';
import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib';
import { extract, type Header } from 'tar-stream';
import { messageOf } from '../../model/errors';
import { quote } from '../../model/wording';
import { invalidFile } from '../refusal';
import { type ArchiveMember, Listing, pathInside } from './archive';
import { type Bytes, HEAD_BYTES, inBlocks, type UnpackedBudget } from './bytes';

const RECORD_BYTES = 512;
/** Past the first, only the head of each file is kept: for a log or a video, nothing more is asked for. */
const KEPT_BYTES = { whole: 96 * 2 ** 20, heads: 128 * 2 ** 20 };

/** Reads a range of the tar again. `end` is exclusive. */
type Reread = (range: { start: number; end: number }) => Bytes;

export function isTar(head: Buffer): boolean {
  return ['ustar\0', 'ustar '].includes(head.toString('latin1', 257, 263)) && head.subarray(0, 257).includes(0);
}

/** The files of a tar, in its order. Symbolic links and devices are left out. */
export async function listTar(
  bytes: Bytes,
  reread: Reread,
  archive: string,
  budget: UnpackedBudget,
): Promise<ArchiveMember[]> {
  const listing = new Listing('tar', archive);
  // As when a tar is unpacked, a later file replaces an earlier one of its name.
  const members = new Map<string, ArchiveMember & { size: number }>();
  for await (const { header, start, content } of entriesOf(bytes, archive)) {
    const path = listing.add(header.name);
    const member = { path, archive, ...(await keep(content, start, reread, budget)) };
    if (header.type === 'file' || header.type === 'contiguous-file') {
      members.set(path, member);
    } else if (header.type === 'link') {
      const target = members.get(pathInside(header.linkname ?? ''));
      if (!target) continue;
      budget.spend(target.size, archive);
      members.set(path, { ...target, path });
    }
  }
  return [...members.values()];
}

async function keep(content: Bytes, start: number, reread: Reread, budget: UnpackedBudget) {
  const blocks: Buffer[] = [];
  let [size, keptSize, crc] = [0, 0, 0];
  for await (const block of inBlocks(content, HEAD_BYTES)) {
    if (budget.keptBytes < (size === 0 ? KEPT_BYTES.heads : KEPT_BYTES.whole)) {
      // The copy lets go of zlib's larger buffer.
      blocks.push(Buffer.from(new Uint8Array(deflateRawSync(block, { level: 1 })).buffer));
      budget.keptBytes += blocks.at(-1)!.length;
      keptSize += block.length;
    }
    size += block.length;
    crc = crc32(block, crc);
  }
  async function* open(): Bytes {
    for (const block of blocks) yield inflateRawSync(block, { chunkSize: Math.min(size, HEAD_BYTES) + 64 });
    if (keptSize < size) yield* reread({ start: start + keptSize, end: start + size });
  }
  return { checksum: `${crc}:${size}`, size, open };
}

/** Each entry's content must be read to its end before the next is asked for. */
async function* entriesOf(bytes: Bytes, archive: string) {
  let size = 0;
  let inputFault: { error: unknown } | undefined;
  async function* input(): Bytes {
    try {
      for await (const piece of bytes) {
        size += piece.length;
        yield piece;
      }
    } catch (error) {
      inputFault = { error };
      throw error;
    }
  }
  const damaged = (cause: string) => invalidFile(archive, `The tar is truncated or damaged (${cause}).`);
  async function* explained<Item>(items: AsyncIterable<Item>): AsyncIterable<Item> {
    try {
      yield* items;
    } catch (error) {
      throw inputFault
        ? inputFault.error
        : damaged(
            messageOf(error)
              .replace(/[.:].*/, '')
              .toLowerCase(),
          );
    }
  }

  const tar = extract();
  // Any fault also destroys `tar`, and so reaches the loop below.
  pipeline(Readable.from(input(), { objectMode: false }), tar as unknown as NodeJS.WritableStream, () => {});
  let end = 0;
  for await (const entry of explained(tar)) {
    const { header } = entry;
    if (isSparse(header)) throw invalidFile(archive, `${quote(header.name)} is sparse. Pack it without --sparse.`);
    const start = entry.offset + RECORD_BYTES;
    end = start + header.size;
    yield { header, start, content: header.type === 'directory' ? Readable.from([]) : explained(entry as Bytes) };
  }
  // Without this check, a tar that was cut between two files would look whole.
  if (size < end + RECORD_BYTES) throw damaged('its end marker is missing');
}

function isSparse({ type, size, pax }: Header): boolean {
  return (type === null && size > 0) || Object.keys(pax ?? {}).some((key) => key.startsWith('GNU.sparse.'));
}
