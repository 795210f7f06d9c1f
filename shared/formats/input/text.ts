import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { quote } from '../../model/wording';
import { invalidFile } from '../refusal';
import type { Bytes } from './bytes';

/** A string cut from a piece keeps the whole piece alive, so pieces stay small whatever the source yields. */
const PIECE_BYTES = 64 * 1024;
const DECLARED_ENCODING = /^\s*<\?xml[^>]*?\sencoding\s*=\s*["']([^"']+)/;

interface Decoder {
  write(bytes: Buffer): string;
  end(): string | undefined;
}

export function escapeByte(byte: number): string {
  return `\\x${byte.toString(16).padStart(2, '0')}`;
}

/** UTF-8, with every other byte as `\xNN`, so that distinct names stay distinct. */
export function textOf(bytes: Buffer): string {
  const text = bytes.toString();
  if (!text.includes('\ufffd') || isUtf8(bytes)) return text;
  const parts: string[] = [];
  let start = 0;
  for (let at = 0; at < bytes.length;) {
    const length = sequenceLength(bytes[at]!);
    if (bytes[at]! < 0x80 || (length > 1 && isUtf8(bytes.subarray(at, at + length)))) {
      at += length;
    } else {
      parts.push(bytes.toString('utf8', start, at), escapeByte(bytes[at]!));
      start = ++at;
    }
  }
  return parts.join('') + bytes.toString('utf8', start);
}

function sequenceLength(lead: number): number {
  return lead < 0xc0 ? 1 : Math.clz32(~(lead << 24));
}

class Utf8Decoder implements Decoder {
  private unfinished: Buffer = Buffer.alloc(0);

  write(piece: Buffer): string {
    const bytes = this.unfinished.length > 0 ? Buffer.concat([this.unfinished, piece]) : piece;
    let end = bytes.length;
    for (let at = Math.max(bytes.length - 3, 0); at < bytes.length; at++) {
      if (at + sequenceLength(bytes[at]!) > bytes.length) end = at;
    }
    this.unfinished = bytes.subarray(end);
    return textOf(bytes.subarray(0, end));
  }

  end(): string {
    return textOf(this.unfinished);
  }
}

/** By the rules of XML: a byte-order mark or the zeros of UTF-16, then the declaration, then UTF-8. */
function encodingOf(head: Buffer): string {
  if ((head[0] === 0xff && head[1] === 0xfe) || (head[0] && head[1] === 0)) return 'utf-16le';
  if ((head[0] === 0xfe && head[1] === 0xff) || (head[0] === 0 && head[1])) return 'utf-16be';
  const declared = DECLARED_ENCODING.exec(head.toString('latin1', 0, 1024))?.[1];
  // A declaration that was readable as single bytes is not in UTF-16, whatever it says.
  return !declared || /^(utf|(us-)?ascii)/i.test(declared) ? 'utf-8' : declared;
}

/** Good enough to tell the format by, whatever the encoding. */
export function decodeHead(head: Buffer): string {
  const encoding = encodingOf(head);
  return iconv.decode(head, encoding.startsWith('utf-16') ? encoding : 'utf-8');
}

/** Yields the text without its byte-order mark. `head` is the beginning of `bytes`. */
export async function* decodeText(head: Buffer, bytes: Bytes, name: string): AsyncIterable<string> {
  const encoding = encodingOf(head);
  const isKnown: boolean = iconv.encodingExists(encoding);
  if (!isKnown) throw invalidFile(name, `The encoding ${quote(encoding)} is unknown. Save the file as UTF-8.`, 1);
  const decoder: Decoder = encoding === 'utf-8' ? new Utf8Decoder() : iconv.getDecoder(encoding);
  let begun = false;
  for await (const chunk of bytes) {
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
      const text = decoder.write(chunk.subarray(at, at + PIECE_BYTES));
      yield begun ? text : text.replace(/^\ufeff/, '');
      begun ||= text !== '';
    }
  }
  yield decoder.end() ?? '';
}
