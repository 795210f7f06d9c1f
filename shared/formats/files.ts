// Walks an uploaded file, through its archives, and hands each file of a known format to its reader.
import { posix } from 'node:path';
import type { ReportSink, UploadSource } from '../model/report';
import type { Upload } from '../model/upload';
import { type Format, type Head, invalidFile, quote, type ReadContext } from './format';
import type { ArchiveMember } from './input/archive';
import { type Bytes, UnpackedBudget } from './input/bytes';
import { decodeHead, decodeText } from './input/text';
import { ARCHIVE_NAME, type Packed, unpack } from './input/unpack';
import { FORMATS } from './registry';
import { SharedRun } from './shared-run';
import { Clock } from './syntax/time';
import { rootElementOf } from './syntax/xml';

/** What macOS adds to a zip, and the logs, images and programs that lie beside results. They are never opened. */
const CLUTTER =
  /(^|\/)(__MACOSX\/|\._[^/]*$|bugreport[^/]*\.zip$)|\.(png|jpe?g|mp4|html?|css|xs[ld]|pb|apk|jar|so|(txt|log)\.gz)$/i;
const EXTENSIONS = /(\.(xml|json|info|lcov|dat|txt|zip|gz|tar|tgz|xz|txz|ya?ml|qpa|k?tap|log))+$/i;

interface Placed extends Packed {
  place: string;
  /** Set for what came out of an archive. */
  member?: ArchiveMember;
}

export async function readFiles(
  source: UploadSource,
  { parameters, fileName }: Pick<Upload, 'parameters' | 'fileName'>,
  sink: ReportSink,
): Promise<void> {
  const context = { sink, shared: new SharedRun(sink), clock: new Clock(parameters.zone, sink) };
  const name = fileName || 'The upload';
  if (source.size === 0) throw invalidFile(name, 'The file is empty.');
  const walk = new Walk(context);
  await walk.read({ name, place: '', level: 0, source, open: () => source.read() });
  if (walk.filesRead.length === 0) throw invalidFile(name, `The archive holds no file of a known format. ${known()}`);
  const namesake = fileName || (walk.filesRead.length === 1 ? walk.filesRead[0] : undefined);
  context.shared.close(parameters.module ?? (namesake && moduleNameOf(namesake)));
}

function moduleNameOf(path: string): string {
  return posix.basename(path.replaceAll('\\', '/')).replace(EXTENSIONS, '');
}

class Walk {
  /** The path of each, if it came out of a zip. */
  readonly filesRead: (string | undefined)[] = [];
  private readonly budget = new UnpackedBudget();
  /** For each member read so far, by its name and checksum, the archive that it came from. */
  private readonly archiveOf = new Map<string, string>();

  constructor(private readonly context: ReadContext) {}

  read(file: Placed): Promise<void> {
    return unpack(file, this.budget, async (content) => {
      if (content.kind === 'plain') return this.readText(file, content.head, content.bytes);
      if (content.kind === 'archive') return this.readArchive(file, content.members, content.level);
      if (!file.member) throw invalidFile(file.name, content.cause);
      this.context.sink.warn(`${quote(file.name)} was left out. ${content.cause}`);
    });
  }

  private async readArchive(archive: Placed, all: ArchiveMember[], level: number): Promise<void> {
    const members = all.filter(({ path }) => !CLUTTER.test(path));
    const isArchive = (member: ArchiveMember) => Number(ARCHIVE_NAME.test(member.path));
    // Inner archives come last, so that a folder is read in preference to its own zip.
    members.sort((a, b) => isArchive(a) - isArchive(b));
    const top = commonFolder(members.map(({ path }) => path));
    for (const member of members) {
      const place = posix.join(archive.place, member.path.slice(top.length));
      const name = archive.member ? `${archive.name}/${member.path}` : member.path;
      await this.read({ name, place, member, level, open: member.open });
    }
  }

  private async readText(file: Placed, headBytes: Buffer, bytes: Bytes): Promise<void> {
    const text = decodeHead(headBytes);
    const head = { text, root: rootElementOf(text) };
    const format = FORMATS.find((candidate) => candidate.recognizes(head));
    if (!format) {
      const baseName = posix.basename(file.name);
      if (!file.member || FORMATS.some(({ fileNames }) => fileNames?.test(baseName))) {
        throw invalidFile(file.name, whyUnknown(head));
      }
      // It may have been meant as a result.
      if (/\.xml$/i.test(baseName) && !head.root)
        this.context.sink.warn(`${quote(file.name)} is not XML, and was left out.`);
      return;
    }
    if (file.member && this.isCopy(file.member, format)) return;
    this.filesRead.push(file.member?.path);
    const pieces = this.drained(decodeText(headBytes, bytes, file.name));
    await format.read({ name: file.name, place: file.place, pieces }, this.context);
  }

  private isCopy({ path, checksum, archive }: ArchiveMember, format: Format): boolean {
    const key = `${checksum} ${posix.basename(path)}`;
    const earlier = this.archiveOf.get(key);
    if (earlier === undefined) this.archiveOf.set(key, archive);
    return earlier !== undefined && (earlier !== archive || format.isInvocation === true);
  }

  private async *drained(pieces: AsyncIterable<string>): AsyncIterable<string> {
    for await (const piece of pieces) {
      yield piece;
      await this.context.sink.drain();
    }
  }
}

/** With its closing slash. Such a folder is often named after the date, so it must not reach the names of cases. */
function commonFolder(paths: string[]): string {
  let folder = paths[0]?.slice(0, paths[0].lastIndexOf('/') + 1) ?? '';
  for (const path of paths) {
    while (!path.startsWith(folder)) folder = folder.slice(0, folder.slice(0, -1).lastIndexOf('/') + 1);
  }
  return folder;
}

function whyUnknown({ text, root }: Head): string {
  if (text.trim() === '') return 'The file is empty.';
  if (root) return `The format is unknown: it is XML with the root element ${quote(root)}. ${known()}`;
  if (/^\s*<\?xml/.test(text)) return 'The XML is truncated or damaged before its root element.';
  return `The format is unknown. ${known()}`;
}

function known(): string {
  return `Known formats, plain or in a zip, tar, gzip or xz: ${FORMATS.map(({ name }) => name).join(', ')}.`;
}
