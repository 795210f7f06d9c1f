// Stores what failures need of files, each piece once.
import { posix } from 'node:path';
import type { ArchiveMember } from '../../../formats/input/archive';
import { decodeHead } from '../../../formats/input/text';
import type { Crash } from '../../../model/crash';
import { InvalidUpload } from '../../../model/errors';
import { LIMITS } from '../../../model/limits';
import type { BlockWriter } from '../../../storage/blocks';
import type { StoredFile, StoredLog } from '../rules/case-evidence';
import { CrashFinder } from '../rules/crash-finder';
import { mediaTypeOf } from '../rules/files';
import type { Part } from '../rules/markers';
import { addBytes, LogWriter } from '../store';
import { type FileReader, wholeLines } from './reader';

export interface KeptLog {
  log: StoredLog;
  crashes: Crash[];
}

export class Keeper {
  private readonly wholeFiles = new Map<ArchiveMember, KeptLog | StoredFile | undefined>();

  constructor(
    private readonly reader: FileReader,
    private readonly blocks: BlockWriter,
  ) {}

  /** Cuts all the parts, which can overlap, in one reading. `alsoWhole` saves `keepWhole` a reading of its own. */
  async keepParts(file: ArchiveMember, parts: readonly Part[], alsoWhole: boolean): Promise<Map<Part, KeptLog>> {
    const kept = new Map<Part, KeptLog>();
    const waiting = [...new Set(parts)].sort((left, right) => right.from - left.from);
    const open = new Map<Part, ReturnType<Keeper['openLog']>>();
    let offset = 0;
    const whole = alsoWhole ? this.openLog(file.path, false) : undefined;
    const isRead = await this.reader.readLines(file, async (text) => {
      whole?.add(text);
      const end = offset + text.length;
      while (waiting.length > 0 && waiting.at(-1)!.from < end) open.set(waiting.pop()!, this.openLog(file.path, true));
      for (const [part, log] of open) {
        log.add(text.slice(Math.max(part.from - offset, 0), part.to - offset));
        if (part.to > end) continue;
        kept.set(part, log.end());
        open.delete(part);
      }
      offset = end;
      await this.blocks.drain();
      return !whole && waiting.length + open.size === 0;
    });
    if (whole && isRead) this.wholeFiles.set(file, whole.end());
    return kept;
  }

  /** Text becomes a log, so that it is masked. What is neither that nor a picture or a video cannot be. */
  async keepWhole(file: ArchiveMember, isOwn: boolean): Promise<KeptLog | StoredFile | undefined> {
    if (this.wholeFiles.has(file)) return this.wholeFiles.get(file);
    const kept = await this.reader.open(file, async (head, bytes) => {
      const type = mediaTypeOf(head);
      if (type) return { name: posix.basename(file.path), type, block: addBytes(this.blocks, await hold(bytes)) };
      if (decodeHead(head.subarray(0, 512)).includes('\0')) throw new InvalidUpload('It is no text, picture or video.');
      const log = this.openLog(file.path, isOwn);
      for await (const text of wholeLines(head, bytes, file.path)) {
        log.add(text);
        await this.blocks.drain();
      }
      return log.end();
    });
    await this.blocks.drain();
    this.wholeFiles.set(file, kept);
    return kept;
  }

  keepText(name: string, text: string, isOwn: boolean): KeptLog {
    const log = this.openLog(name, isOwn);
    log.add(`${text.replaceAll('\r', '').trimEnd()}\n`);
    return log.end();
  }

  /** A crash in a log that others share may be anyone's, so none is looked for there. */
  private openLog(path: string, isOwn: boolean) {
    const [writer, finder] = [new LogWriter(this.blocks), new CrashFinder()];
    return {
      add: (raw: string) => {
        const text = this.reader.withoutPrivateValues(raw);
        writer.add(text);
        if (isOwn) finder.add(text.slice(0, -1).split('\n'));
      },
      end: (): KeptLog => ({ log: writer.end(posix.basename(path), isOwn), crashes: finder.end() }),
    };
  }
}

async function hold(bytes: AsyncIterable<Buffer>): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of bytes) {
    if ((size += piece.length) > LIMITS.mediaBytes) throw new InvalidUpload('It is past the limit of 16 MiB.');
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}
