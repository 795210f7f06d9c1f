import { SaxesParser } from 'saxes';
import { InvalidUpload } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { quote } from '../../model/wording';
import { type TextFile } from '../format';
import { escapeByte } from '../input/text';
import { located } from '../refusal';
import { DocumentFinder } from './xml-documents';

/** Far more than is kept of any text. The rest is dropped as it is read, so a huge log costs no memory. */
const MAX_TEXT_CHARACTERS = 2 ** 20;
const MAX_MARKUP_CHARACTERS = 2 ** 16;
const MAX_ATTRIBUTES = 10_000;
/** The parser holds the attributes of all open elements. Those of a short tag are not worth counting. */
const OPEN_ATTRIBUTES = { maxMib: 16, shortTag: 4096 };
// eslint-disable-next-line no-control-regex
const FORBIDDEN = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;
const CHARACTER_REFERENCE = /^#(\d+|x[\da-f]+)$/i;

export type Attributes = Readonly<Record<string, string | undefined>>;

/** The root has depth 1. A method may throw `InvalidUpload`, to which the file and line are added. */
export interface XmlHandler {
  /** Returning true asks for the element's own text. */
  open(name: string, attributes: Attributes, depth: number): boolean | undefined;
  /** `text` is empty unless it was asked for. */
  close(name: string, depth: number, text: string): void;
  comment?(text: string): void;
  shortcut?: Shortcut;
  /** The roots that a file may mix. Without it, every document must have the root of the first. */
  roots?: readonly string[];
}

/** Takes the one line that makes up nearly all of a file past the parser, which needs several times as long for it. */
export interface Shortcut {
  /** Global. Matches a line end, an indent and one well-formed empty element, and captures values without entities. */
  line: RegExp;
  /** `depth` is the element's. Returning false leaves the line to the parser. */
  read(match: RegExpExecArray, depth: number): boolean;
}

/** What saxes holds between pieces. It offers no limits of its own. */
interface ParserState {
  text: string;
  name: string;
  entity: string;
  piTarget: string;
  attribList: { name: string; value: string }[];
}

/** Adds the names and values of further attributes to the size of those that are held, within the limit. */
function addUp(held: number, texts: readonly (string | undefined)[]): number {
  const size = texts.reduce((sum, text = '') => sum + text.length, held);
  if (size <= OPEN_ATTRIBUTES.maxMib * 2 ** 20) return size;
  throw new InvalidUpload(
    `The attributes of an element and those around it are past the limit of ${OPEN_ATTRIBUTES.maxMib} MiB.`,
  );
}

function spellOut(character: string): string {
  const code = character.charCodeAt(0);
  return code < 0x20 ? escapeByte(code) : '\ufffd';
}

/** Test tools write references to characters that XML forbids, and Android writes an emoji as two surrogates. */
class LenientParser extends (SaxesParser as new () => Omit<SaxesParser, 'parseEntity'>) {
  parseEntity(entity: string): string {
    const predefined = this.ENTITIES[entity];
    if (predefined !== undefined) return predefined;
    if (!CHARACTER_REFERENCE.test(entity)) {
      throw new InvalidUpload(
        `The XML has an undefined entity or a bare "&" at ${quote(`&${entity};`)}. Declared entities are never expanded.`,
      );
    }
    const code = Number(`0${entity.slice(1)}`);
    return code > 0x10ffff ? '\ufffd' : String.fromCodePoint(code).replace(FORBIDDEN, spellOut);
  }
}

/** Parses the documents of a file, past any log lines around them. It never fetches a DTD or expands a declared entity. */
export class XmlParser {
  private finder = new DocumentFinder(true);
  private document?: DocumentParser;
  private firstRoot?: string;
  /** The line on which the last document ended. */
  private lastLine = 1;

  constructor(private readonly handler: XmlHandler) {}

  get line(): number {
    return this.document?.line ?? this.lastLine + this.finder.lineEnds;
  }

  write(piece: string): void {
    let text: string | undefined = piece.replace(FORBIDDEN, spellOut);
    for (;;) {
      if (!this.document) text = this.finder.find(text);
      if (text === undefined) return;
      this.document ??= new DocumentParser(this.handler, this.line, this.checkRoot);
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

  private readonly checkRoot = (name: string): void => {
    this.firstRoot ??= name;
    if (name !== this.firstRoot && !this.handler.roots?.includes(name)) {
      throw new InvalidUpload(`The XML is malformed: the element ${quote(name)} lies outside the root.`);
    }
  };
}

class DocumentParser {
  private readonly parser = new LenientParser();
  private depth = 0;
  /** The text so far of each open element that asked for it, by depth. */
  private readonly texts: (string | undefined)[] = [];
  private wantsText = false;
  /** The characters in the attributes of the open elements, down to each depth. */
  private readonly attributeSizes = [0];
  private readonly shortcut?: Shortcut;
  /** Characters given to the parser: in all, and up to the end of the last tag. */
  private written = 0;
  private lastTagEnd = -1;
  /** Set once the root is closed. */
  private lastLine?: number;

  constructor(handler: XmlHandler, firstLine: number, checkRoot: (name: string) => void) {
    const { parser, texts } = this;
    parser.line = firstLine;
    this.shortcut = handler.shortcut;
    parser.on('opentag', ({ name, attributes }) => {
      if (this.depth === 0) checkRoot(name);
      if (++this.depth > LIMITS.nestingLevels) {
        throw new InvalidUpload(`The XML is nested deeper than the limit of ${LIMITS.nestingLevels} levels.`);
      }
      const isShort = parser.position - this.lastTagEnd < OPEN_ATTRIBUTES.shortTag;
      const above = this.attributeSizes[this.depth - 1]!;
      this.attributeSizes[this.depth] = isShort ? above : addUp(above, Object.entries(attributes as Attributes).flat());
      texts[this.depth] = handler.open(name, attributes as Attributes, this.depth) ? '' : undefined;
      this.endTag();
    });
    parser.on('closetag', ({ name }) => {
      handler.close(name, this.depth, texts[this.depth] ?? '');
      if (--this.depth === 0) this.lastLine = parser.line;
      this.endTag();
    });
    parser.on('cdata', this.addText);
    if (handler.comment) parser.on('comment', (text) => handler.comment!(text));
    parser.on('error', ({ message }) => {
      const isLogLineBeforeRoot = this.lastTagEnd < 0 && message.includes('text data outside of root');
      if (isLogLineBeforeRoot) return;
      throw new InvalidUpload(`The XML is malformed: ${message.replace(/^\d+:\d+: |\.$/g, '').slice(0, 200)}.`);
    });
  }

  get line(): number {
    return this.lastLine ?? this.parser.line;
  }

  /** Once the root is closed, returns the text that follows it. */
  write(text: string): string | undefined {
    const parsedTo = this.shortcut ? this.parseWithShortcuts(text, this.shortcut) : this.parse(text, 0, text.length);
    if (this.lastLine !== undefined) return text.slice(parsedTo - (this.written - this.lastTagEnd));
    const state = this.parser as unknown as ParserState;
    if (state.text.length > 2 * MAX_TEXT_CHARACTERS) state.text = state.text.slice(0, MAX_TEXT_CHARACTERS);
    if (Math.max(state.name.length, state.entity.length, state.piTarget.length) > MAX_MARKUP_CHARACTERS) {
      throw new InvalidUpload('The XML is malformed: a name, or an entity after "&", does not end.');
    }
    if (state.attribList.length > MAX_ATTRIBUTES) {
      throw new InvalidUpload(`An element has more than the limit of ${MAX_ATTRIBUTES} attributes.`);
    }
    addUp(
      this.attributeSizes[this.depth]!,
      state.attribList.flatMap(({ name, value }) => [name, value]),
    );
    return undefined;
  }

  /** Returns `to`. */
  private parse(text: string, from: number, to: number): number {
    this.written += to - from;
    try {
      this.parser.write(text.slice(from, to));
    } catch (error) {
      // saxes cannot stop at the end of the root, and objects to whatever follows it.
      if (this.lastLine === undefined || this.parser.position <= this.lastTagEnd) throw error;
    }
    return to;
  }

  /** Returns how far it came, which is short of the end only if the root is closed. */
  private parseWithShortcuts(text: string, { line, read }: Shortcut): number {
    let done = 0;
    line.lastIndex = 0;
    for (let match = line.exec(text); match; match = line.exec(text)) {
      if (match.index > done) this.parse(text, done, match.index);
      done = match.index;
      if (this.lastLine !== undefined) return done;
      // Anywhere but right after a tag, the line could lie in a comment or in CDATA.
      if (this.lastTagEnd !== this.written || this.wantsText) continue;
      this.parser.line++;
      if (read(match, this.depth + 1)) done = line.lastIndex;
      else this.parser.line--;
    }
    return this.parse(text, done, text.length);
  }

  private endTag(): void {
    this.lastTagEnd = this.parser.position;
    // Without a listener, saxes does not gather text at all.
    const wanted = this.texts[this.depth] !== undefined;
    if (wanted === this.wantsText) return;
    this.wantsText = wanted;
    if (wanted) this.parser.on('text', this.addText);
    else this.parser.off('text');
  }

  private readonly addText = (text: string): void => {
    const soFar = this.texts[this.depth];
    if (soFar !== undefined && soFar.length < MAX_TEXT_CHARACTERS) this.texts[this.depth] = soFar + text;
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
  let root: string | undefined;
  const parser = new SaxesParser();
  parser.on('opentagstart', ({ name }) => (root ??= name));
  // Faults are reported by the reader, with their line.
  parser.on('error', () => {});
  for (let at = 0; at < head.length && root === undefined; at += 128) parser.write(head.slice(at, at + 128));
  return root;
}
