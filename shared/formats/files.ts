// Walks an uploaded file, through its archives, and hands each file of a known format to its reader.
import { posix } from 'node:path';
import { InvalidUpload } from '../model/errors';
import { commonFolder } from '../model/paths';
import type { ReportSink, UploadSource } from '../model/report';
import type { Upload } from '../model/upload';
import { quote, quotePath } from '../model/wording';
import { type Format, type Head, type ReadContext } from './format';
import type { ArchiveMember } from './input/archive';
import { type Bytes, UnpackedBudget } from './input/bytes';
import { ARCHIVE_NAME, type Packed, unpack } from './input/unpack';
import { junit } from './junit';
import { isClutter, Layout } from './layout';
import { recognize } from './recognize';
import { invalidFile } from './refusal';
import { FORMATS } from './registry';
import { SharedRun } from './shared-run';
import { Clock } from './syntax/time';
import { twinsAmong } from './twins';
import { whyDoubtful } from './unread';

const EXTENSIONS = /(\.(xml|json|info|lcov|dat|txt|zip|gz|tar|tgz|xz|txz|ya?ml|qpa|k?tap|log))+$/i;
/** A device's properties take some 100 kB. */
const MAX_NEIGHBOUR_CHARACTERS = 2_000_000;

interface Placed extends Packed {
  place: string;
  /** Set for what came out of an archive. */
  member?: ArchiveMember;
  isLog?: boolean;
  /** Set once it has been recognized. */
  format?: Format;
  /** JUnit XML may lie beside it, which is to be read first. */
  mayWait?: boolean;
  /** All the members of its archive. */
  neighbours?: readonly ArchiveMember[];
}

/** What a file gave: results, nothing yet, a sentence on why its results cannot be read, or nothing. */
type Outcome = 'results' | 'waits' | { unread: string } | undefined;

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
  const { filesRead, fileCount, firstFault } = walk;
  if (filesRead.length === 0)
    throw firstFault ?? invalidFile(name, `The archive holds no file of a known format. ${known()}`);
  sink.noteFiles(
    filesRead.map((file) => file.name),
    fileCount - filesRead.length,
  );
  const namesake = fileName || (filesRead.length === 1 ? filesRead[0]!.member?.path : undefined);
  context.shared.close(parameters.module ?? (namesake && moduleNameOf(namesake)), parameters.module !== undefined);
}

function moduleNameOf(path: string): string {
  return posix.basename(path.replaceAll('\\', '/')).replace(EXTENSIONS, '');
}

class Walk {
  readonly filesRead: Placed[] = [];
  /** Whether read or not. An archive that was opened counts as its members. */
  fileCount = 1;
  /** Of the files that were left out with a warning. It is the upload's error if no other file is read. */
  firstFault?: InvalidUpload;
  private readonly budget = new UnpackedBudget();
  /** Compressed logs are searched to their end, which must not use up what the results may unpack to. */
  private readonly logBudget = new UnpackedBudget();
  /** For each member read so far, by its name and checksum, the archive that it came from. */
  private readonly archiveOf = new Map<string, string>();

  constructor(private readonly context: ReadContext) {}

  read(file: Placed): Promise<Outcome> {
    return unpack(
      file,
      /\.(txt|log)\.gz$/i.test(file.name) && file.member ? this.logBudget : this.budget,
      async (content) => {
        if (content.kind === 'plain') return this.readText(file, content);
        if (content.kind === 'archive') return this.readArchive(file, content.members, content.level);
        if (!file.member || file.isLog) throw invalidFile(file.name, content.cause);
        return { unread: content.cause };
      },
    );
  }

  private async readArchive(archive: Placed, all: ArchiveMember[], level: number): Promise<undefined> {
    this.fileCount += all.length - 1;
    const layout = new Layout(all.map(({ path }) => path));
    const members = all.filter(({ path }) => !isClutter(path));
    // This folder is often named after the date, so it must not reach the names of cases.
    const top = commonFolder(members.map(({ path }) => path));
    // A folder is read in preference to its own zip, and an original in preference to its twin.
    const turnOf = ({ path }: ArchiveMember) => (ARCHIVE_NAME.test(path) ? 2 : Number(Layout.mayBeTwin(path)));
    const unread: { name: string; path: string; cause: string }[] = [];
    const waiting: Placed[] = [];
    const originals: Placed[] = [];
    const mayWait = members.some(({ path }) => /\.xml$/i.test(path));
    for (const member of members.sort((a, b) => turnOf(a) - turnOf(b))) {
      const { path, open } = member;
      const role = layout.roleOf(path);
      if (role === 'xts-test' || layout.isTwin(path)) continue;
      const name = archive.member ? `${archive.name}/${path}` : path;
      const place = posix.join(archive.place, path.slice(top.length));
      const file: Placed = { name, place, member, level, open, isLog: role !== 'other', neighbours: members, mayWait };
      const outcome = await (role === 'xts-log' ? this.checkLog(file) : this.readMember(file));
      if (outcome === 'results') layout.noteRead(path);
      else if (outcome === 'waits') waiting.push(file);
      else if (outcome) unread.push({ name, path, cause: outcome.unread });
      if (file.format === junit) originals.push(file);
    }
    const twins = await twinsAmong(waiting, originals);
    for (const file of waiting) {
      if (!twins.has(file)) await this.readMember({ ...file, mayWait: false });
      layout.noteRead(file.member!.path);
    }
    for (const { name, cause } of unread.filter(({ path }) => !layout.hasNamesake(path))) {
      this.firstFault ??= invalidFile(name, cause);
      this.context.shared.noteMissingResults(`${quotePath(name)} was left out, so the run is incomplete. ${cause}`);
    }
  }

  /** A damaged log is left out, unless results have already been taken from it. */
  private async readMember(file: Placed): Promise<Outcome> {
    const { length } = this.filesRead;
    return this.read(file).catch((error: unknown) => {
      if (!file.isLog || this.filesRead.length > length || formatByName(file)) throw error;
      return this.leaveOut(error);
    });
  }

  /** No result is taken from it, but whoever needs the log later should know now that it is lost. */
  private async checkLog(file: Placed): Promise<undefined> {
    if (!/\.zip$/i.test(file.name)) return;
    // A budget of its own, since its members are only listed.
    await unpack(file, new UnpackedBudget(), async () => {}).catch((error: unknown) => this.leaveOut(error));
  }

  private leaveOut(error: unknown): undefined {
    if (!(error instanceof InvalidUpload)) throw error;
    this.firstFault ??= error;
    this.context.sink.warn(`A file was left out. ${error.message}`);
  }

  private async readText(file: Placed, content: { head: Buffer; bytes: Bytes }): Promise<Outcome> {
    const { head, format, unread, pieces: text } = await recognize(file.name, file.member !== undefined, content);
    if (!format) return this.passOver(file, head, unread);
    file.format = format;
    if (file.mayWait && format.mayRepeatJunit) return 'waits';
    const outcome = format.isCoverage ? undefined : 'results';
    if (file.member && this.isCopy(file.member, format)) return outcome;
    this.filesRead.push(file);
    const pieces = this.drained(text);
    const readNeighbour = (path: string) => neighbourOf(file, path);
    const read = () => format.read({ name: file.name, place: file.place, pieces, readNeighbour }, this.context);
    if (!format.isCoverage) await read();
    else {
      await this.context.shared.addCoverageFile(read).catch((error: unknown) => {
        this.filesRead.pop();
        this.leaveOut(error);
      });
    }
    return outcome;
  }

  private passOver(file: Placed, head: Head, unread: string | undefined): Outcome {
    const cause = unread ? `It holds results in a format that is not read: ${unread}.` : whyUnknown(head);
    if (!file.member) throw invalidFile(file.name, unread ? `${cause} ${known()}` : cause);
    if (unread) return { unread: cause };
    const expected = formatByName(file);
    if (expected?.isCoverage) return this.leaveOut(invalidFile(file.name, cause));
    if (expected) throw invalidFile(file.name, cause);
    const doubt = whyDoubtful(file.name, head);
    if (doubt) return { unread: doubt };
    // It may have been meant as a result.
    if (/\.xml$/i.test(file.name) && !head.root)
      this.context.sink.warn(`${quotePath(file.name)} is not XML, and was left out.`);
    return undefined;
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

async function neighbourOf({ member, neighbours }: Placed, relativePath: string): Promise<string | undefined> {
  const wanted = member && posix.join(posix.dirname(member.path), relativePath);
  const neighbour = neighbours?.find(({ path }) => posix.normalize(path) === wanted);
  if (!neighbour) return undefined;
  let text = '';
  for await (const chunk of neighbour.open()) if ((text += chunk.toString()).length > MAX_NEIGHBOUR_CHARACTERS) break;
  return text;
}

function formatByName({ name }: Placed): Format | undefined {
  return FORMATS.find(({ fileNames }) => fileNames?.test(posix.basename(name)));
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
