// Reads the files beside an upload's results. One that cannot be read is left out, and the uploader is told.
import type { ArchiveMember } from '../../../formats/input/archive';
import { type Bytes, HEAD_BYTES, peek, UnpackedBudget } from '../../../formats/input/bytes';
import { decodeHead, decodeText } from '../../../formats/input/text';
import { type Packed, unpack } from '../../../formats/input/unpack';
import { InvalidUpload } from '../../../model/errors';
import { LIMITS } from '../../../model/limits';
import { MASK, privateValuesIn } from '../../../model/masking';
import type { UploadSource } from '../../../model/report';
import { quotePath } from '../../../model/wording';

/** A longer line is broken, so that a file without line ends costs no memory. */
const MAX_LINE_CHARACTERS = 64 * 1024;
/** Each costs a search of all that is stored. */
const MAX_PRIVATE_VALUES = 32;

/** A plain file has none. */
export function listMembers(source: UploadSource): Promise<ArchiveMember[]> {
  const file = { name: 'The upload', level: 0, source, open: () => source.read() };
  return unpack(file, new UnpackedBudget(), async (content) => (content.kind === 'archive' ? content.members : []));
}

export class FileReader {
  private readonly privateValues: string[] = [];
  private bytesLeft: number = LIMITS.logBytesRead;

  constructor(readonly warn: (message: string) => void) {}

  /** A Tradefed report begins with the device's numbers and the command line, which logs quote without a label. */
  async learnPrivateValues(results: UploadSource): Promise<void> {
    const members = await listMembers(results);
    const reports = members.length > 0 ? members.filter(({ path }) => path.endsWith('test_result.xml')) : [undefined];
    for (const report of reports) {
      const { head, close } = await peek(report?.open() ?? results.read(), HEAD_BYTES);
      await close();
      const [start = ''] = decodeHead(head).split(/<Module |<testcase /, 1);
      const values = privateValuesIn(start.replaceAll('&quot;', '"'));
      this.privateValues.push(...values.slice(0, Math.max(MAX_PRIVATE_VALUES - this.privateValues.length, 0)));
    }
  }

  withoutPrivateValues(text: string): string {
    return this.privateValues.reduce((rest, value) => rest.replaceAll(value, MASK), text);
  }

  /** Takes off any compression. Android 7 puts each log in a zip of its own. Undefined if it was left out. */
  async open<Result>(
    { path, open }: Pick<ArchiveMember, 'path' | 'open'>,
    use: (head: Buffer, bytes: Bytes) => Promise<Result>,
  ): Promise<Result | undefined> {
    const budget = new UnpackedBudget();
    const read = (file: Packed): Promise<Result> =>
      unpack(file, budget, async (content) => {
        if (content.kind === 'plain') return use(content.head, this.counted(content.bytes));
        if (content.kind !== 'archive' || content.members.length !== 1) throw new InvalidUpload('It is an archive.');
        return read({ name: path, level: content.level, open: content.members[0]!.open });
      });
    return read({ name: path, level: 1, open }).catch((error: unknown) => {
      if (!(error instanceof InvalidUpload)) throw error;
      this.warn(`${quotePath(path)} was left out of the evidence. ${error.message.replace(`${path}: `, '')}`);
      return undefined;
    });
  }

  /** Gives `add` whole lines, until it answers true. Answers whether the file could be read. */
  async readLines(file: ArchiveMember, add: (text: string) => unknown): Promise<boolean> {
    const isRead = await this.open(file, async (head, bytes) => {
      for await (const text of wholeLines(head, bytes, file.path)) if ((await add(text)) === true) break;
      return true;
    });
    return isRead ?? false;
  }

  private async *counted(bytes: Bytes): Bytes {
    for await (const piece of bytes) {
      if ((this.bytesLeft -= piece.length) < 0) throw new InvalidUpload('The logs are past the limit of what is read.');
      yield piece;
    }
  }
}

export async function* wholeLines(head: Buffer, bytes: Bytes, name: string): AsyncIterable<string> {
  let rest = '';
  for await (const piece of decodeText(head, bytes, name)) {
    let text = rest + piece;
    if (text.length > MAX_LINE_CHARACTERS && !piece.includes('\n')) text += '\n';
    const end = text.lastIndexOf('\n') + 1;
    rest = text.slice(end);
    text = text.slice(0, end);
    if (text) yield text.includes('\r') ? text.replaceAll('\r', '') : text;
  }
  if (rest) yield `${rest.replaceAll('\r', '')}\n`;
}
