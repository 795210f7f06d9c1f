import { InvalidUpload } from '../../model/errors';
import { quote } from '../../model/wording';
import { type TextFile } from '../format';
import { located } from '../refusal';
import { DocumentFinder } from './xml-documents';
import { spellOutForbidden } from './xml-text';
import { NAME, type XmlHandler, XmlTokenizer } from './xml-tokenizer';

export type { Attributes, Shortcut, XmlHandler } from './xml-tokenizer';

/** A comment, an instruction or a doctype, any of which may hold a tag; or else a tag, whose name it captures. */
const PROLOG_OR_TAG = new RegExp(
  String.raw`<!--[^]*?(?:-->|$)|<\?[^]*?(?:\?>|$)|<!DOCTYPE[^[<>]*\[[^]*?(?:\]\s*>|$)|<(${NAME})(?=[^-.:\w])`,
  'g',
);

/** Parses the documents of a file, past any log lines around them. It never fetches a DTD or expands a declared entity. */
export class XmlParser {
  private finder = new DocumentFinder(true);
  private document?: XmlTokenizer;
  private firstRoot?: string;
  /** The line on which the last document ended. */
  private lastLine = 1;
  private endedInReturn = false;

  constructor(private readonly handler: XmlHandler) {}

  get line(): number {
    return this.document?.line ?? this.lastLine + this.finder.lineEnds;
  }

  write(piece: string): void {
    let text: string | undefined = spellOutForbidden(this.withLineFeeds(piece));
    for (;;) {
      if (!this.document) text = this.finder.find(text);
      if (text === undefined) return;
      this.document ??= new XmlTokenizer(this.handler, this.line, this.checkRoot);
      text = this.document.write(text);
      if (text === undefined) return;
      this.lastLine = this.document.line;
      this.document = undefined;
      this.finder = new DocumentFinder(false);
    }
  }

  end(): void {
    if (this.document || this.finder.isCutOff || !this.firstRoot) {
      throw new InvalidUpload('The XML is truncated: it ends before its elements are closed.');
    }
  }

  private withLineFeeds(piece: string): string {
    const text = this.endedInReturn ? piece.replace(/^\n/, '') : piece;
    if (piece) this.endedInReturn = piece.endsWith('\r');
    return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  }

  private readonly checkRoot = (name: string): void => {
    this.firstRoot ??= name;
    if (name !== this.firstRoot && !this.handler.roots?.includes(name)) {
      throw new InvalidUpload(`The XML is malformed: the element ${quote(name)} lies outside the root.`);
    }
  };
}

export async function readXml(file: TextFile, handler: XmlHandler): Promise<void> {
  const parser = new XmlParser(handler);
  for await (const piece of file.pieces) {
    try {
      parser.write(piece);
    } catch (error) {
      throw located(error, file.name, parser.line);
    }
  }
  try {
    parser.end();
  } catch (error) {
    throw located(error, file.name, parser.line);
  }
}

/** A log can quote XML, so the root is sought past log lines only if the file `isMeantAsXml`. */
export function rootElementOf(text: string, isMeantAsXml: boolean): string | undefined {
  const head = /^\s*<\D/.test(text) ? text : isMeantAsXml && new DocumentFinder(true).find(text);
  if (!head) return undefined;
  // Faults are reported by the reader, with their line.
  for (const [, root] of head.matchAll(PROLOG_OR_TAG)) if (root) return root;
  return undefined;
}
