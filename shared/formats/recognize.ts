// Chooses the format of a plain file: by its head or, for results that are printed into a log, by any later part.
import type { Format, Head } from './format';
import { type Bytes, HEAD_BYTES } from './input/bytes';
import { decodeHead, decodeText } from './input/text';
import { FORMATS } from './registry';
import { asPrinted, isPlainText } from './syntax/lines';
import { rootElementOf } from './syntax/xml';
import { Signs } from './unread';

const LOG_FORMATS = FORMATS.filter(({ isPrintedInLogs }) => isPrintedInLogs);
/** A serial console drops in a zero now and then. A file with more in its head is no log. */
const MAX_ZEROS = 500;
/** No line that a format is known by is longer. */
const MAX_MARK_CHARACTERS = 4096;
/** Android's own dumps are the bulk of many archives, and no runner prints into them. */
const NOT_SEARCHED = /\.xml$|(^|\/)(tombstone|anr|dumpstate|bugreport)[^/]*$/i;

export interface Recognized {
  head: Head;
  format?: Format;
  /** Without a format: the name of one that is not read, if the file holds such results. */
  unread?: string;
  /** What the format is to read. */
  pieces: AsyncIterable<string>;
}

/** `isMember` says that the file came out of an archive, where only a `*.xml` may have log lines before its root. */
export async function recognize(
  name: string,
  isMember: boolean,
  content: { head: Buffer; bytes: Bytes },
): Promise<Recognized> {
  const text = decodeHead(content.head);
  const head = { text, root: rootElementOf(text, !isMember || /\.xml$/i.test(name)) };
  const pieces = decodeText(content.head, content.bytes, name);
  const format = FORMATS.find((candidate) => candidate.recognizes(head));
  if (format) return { head, format, pieces };
  const printed = asPrinted(text);
  const printedFormat = formatInLog(printed);
  if (printedFormat) return { head, format: printedFormat, pieces };
  const signs = new Signs(name, head);
  const isPlain = isPlainText(text);
  if (isPlain) signs.note(printed);
  const isLog = !head.root && isPlain && text.split('\0', MAX_ZEROS).length < MAX_ZEROS;
  const isSearched = isLog && content.head.length >= HEAD_BYTES && !NOT_SEARCHED.test(name);
  const found = isSearched && (await seekResults(pieces[Symbol.asyncIterator](), signs));
  return found ? { head, ...found } : { head, pieces, unread: signs.unreadFormat };
}

function formatInLog(text: string): Format | undefined {
  return LOG_FORMATS.find((format) => format.recognizes({ text }));
}

/** The piece before the first result is read with it, for a plan or a failure's output. The rest is dropped. */
async function seekResults(rest: AsyncIterator<string>, signs: Signs): Promise<Omit<Recognized, 'head'> | undefined> {
  let before = '';
  for (let next = await rest.next(); !next.done; next = await rest.next()) {
    const text = before + next.value;
    const lineStart = Math.max(before.lastIndexOf('\n') + 1, before.length - MAX_MARK_CHARACTERS);
    // The dash keeps a line that begins like XML from being taken for the start of such a file.
    const printed = `-\n${asPrinted(text.slice(lineStart))}`;
    const format = formatInLog(printed);
    if (format) return { format, pieces: prepended(text.slice(text.indexOf('\n') + 1), rest) };
    signs.note(printed);
    before = text.slice(-HEAD_BYTES);
  }
  return undefined;
}

async function* prepended(first: string, rest: AsyncIterator<string>): AsyncIterable<string> {
  yield first;
  yield* { [Symbol.asyncIterator]: () => rest };
}
