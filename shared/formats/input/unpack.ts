// The one way into an uploaded file or a member of an archive, whatever it is packed in.
import type { UploadSource } from '../../model/report';
import { invalidFile } from '../refusal';
import type { ArchiveMember } from './archive';
import { type Bytes, HEAD_BYTES, Meter, peek, sliceOf, type UnpackedBudget } from './bytes';
import { gunzip, isGzip } from './gzip';
import { isTar, listTar } from './tar';
import { isXz, unxz } from './xz';
import { holdInMemory, isZip, listZip } from './zip';

/** Enough for a gzipped zip of results zips. It stops an archive that contains itself. */
const MAX_PACKING_LEVELS = 4;
export const ARCHIVE_NAME = /\.(zip|tar|tgz|txz|tar\.[gx]z)$/i;
/** Programs and documents are zips too. Inside an archive they are not opened. */
const PROGRAM_OR_DOCUMENT =
  /\.(x?apk[sm]?|aa[br]|c?apex|dm|ipa|(src)?jar|[ew]ar|klib|whl|egg|par|nupkg|(doc|xls|ppt)[mx]|od[pst]|npz|pth?|tflite)$/i;
/* eslint-disable no-control-regex */
const OTHER_ARCHIVES = Object.entries({
  '7z': /^7z\xbc\xaf\x27\x1c/,
  RAR: /^Rar!\x1a\x07/,
  bzip2: /^BZh[1-9](1AY&SY|\x17rE8P)/,
  Zstandard: /^\x28\xb5\x2f\xfd/,
  LZ4: /^(\x04\x22\x4d|\x02\x21\x4c)\x18/,
  lzip: /^LZIP\x01/,
  LZMA: /^\x5d\0\0/,
  'Unix compress': /^\x1f\x9d/,
  Cabinet: /^MSCF\0\0\0\0/,
  cpio: /^07070[127][\da-f]{6}/i,
});
/* eslint-enable no-control-regex */

export interface Packed {
  /** For messages. */
  name: string;
  open(): Bytes;
  /** How many archives and compressions lie around it. */
  level: number;
  /** Set when any range of it can be read. */
  source?: UploadSource;
}

export type Content =
  /** `head` is the beginning of `bytes`. */
  | { kind: 'plain'; head: Buffer; bytes: Bytes }
  /** All names are known before any member is read. `level` is that of the members. */
  | { kind: 'archive'; members: ArchiveMember[]; level: number }
  /** `cause` is a sentence that names the kind of archive. */
  | { kind: 'unsupported'; cause: string };

/** Takes off gzip and xz, and lists a zip or tar. A plain file's bytes can be read until `use` ends. */
export async function unpack<Result>(
  file: Packed,
  budget: UnpackedBudget,
  use: (content: Content) => Promise<Result>,
  isArchiveExpected = file.level === 0 || !PROGRAM_OR_DOCUMENT.test(file.name),
): Promise<Result> {
  const { name } = file;
  if (file.level > MAX_PACKING_LEVELS) {
    throw invalidFile(name, `Archives are nested more than ${MAX_PACKING_LEVELS} deep.`);
  }
  const level = file.level + 1;
  const { head, bytes, close } = await peek(file.open(), HEAD_BYTES);
  try {
    if (isGzip(head) || isXz(head)) {
      await close();
      const meter = new Meter(budget, name);
      const open = isGzip(head) ? () => gunzip(file.open, meter) : () => unxz(file.open(), meter);
      return await unpack({ name, level, open }, budget, use, isArchiveExpected);
    }
    if (isArchiveExpected && isZip(head)) {
      const members = await listZip(file.source ?? (await holdInMemory(bytes, name)), name, budget);
      return await use({ kind: 'archive', members, level });
    }
    if (isArchiveExpected && isTar(head)) {
      const reread = (range: { start: number; end: number }) => file.source?.read(range) ?? sliceOf(file.open(), range);
      const members = await listTar(bytes, reread, name, budget);
      return await use({ kind: 'archive', members, level });
    }
    const start = head.toString('latin1', 0, 16);
    const other = OTHER_ARCHIVES.find(([, magic]) => magic.test(start))?.[0];
    if (!other) return await use({ kind: 'plain', head, bytes });
    const cause = `${other} archives are not read. Upload the folder, or a .zip, .tar, .tar.gz or .tar.xz of it.`;
    return await use({ kind: 'unsupported', cause });
  } finally {
    await close();
  }
}
