// A strict reader of one XML document that comes in pieces. Parsers on npm gather each text, comment and tag whole, and
// have no limits, so one file could take all of a worker's memory. This holds no more than the limits below.
import { InvalidUpload } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { lineEndsIn, REFERENCE, resolveReference } from './xml-text';

/** Far more than is kept of any text or value. The rest is dropped as it is read, so a huge log costs no memory. */
const MAX_TEXT_CHARACTERS = 2 ** 20;
/** Of a name, a reference or a doctype. */
const MAX_MARKUP_CHARACTERS = 2 ** 16;
const MAX_ATTRIBUTES = 10_000;
/** A handler may hold the attributes of all open elements. */
const MAX_OPEN_ATTRIBUTES_MIB = 16;

export const NAME = String.raw`[:A-Z_a-z\xc0-\uffff][-.:\w\xb7\xc0-\uffff]*`;
const QUOTED = `"[^"]*"|'[^']*'`;
const sticky = (source: string) => new RegExp(source, 'y');
const TAG_NAME = sticky(`${NAME}(?=[ \t\n/>])`);
const CLOSE_TAG = sticky(`</(${NAME})[ \t\n]*>`);
/** Up to its value or, if that needs no decoding, to its end. */
const ATTRIBUTE = sticky(`[ \t\n]+(${NAME})[ \t\n]*=[ \t\n]*(?:"([^"<&\t\n]*)"|(["']))`);
const TAG_END = /[ \t\n]*\/?>/y;
const DOCTYPE = sticky(
  String.raw`<!DOCTYPE(?:[^"'[>]|${QUOTED}|\[(?:[^"'<\]]|${QUOTED}|<(?!!--)|<!--(?:[^-]|-[^-])*-->)*\])*>`,
);
/** What the next piece may complete. */
const BEGUN_ATTRIBUTE = sticky(`(?:[ \t\n]*/?|[ \t\n]+${NAME}[ \t\n]*(?:=[ \t\n]*)?)$`);
const BEGUN_TAG = sticky(`</?(?:${NAME}[ \t\n]*)?$`);
const BEGUN_TEXT = /(?:&[^\s;&<>"']*|\]\]?)$/;
const LONGEST_OPENER = '<![CDATA['.length;

/** So that a name such as `constructor` finds nothing. Objects without any prototype are slower. */
const NO_ATTRIBUTES = Object.create(null) as object;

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

/** Reads the one line that makes up nearly all of a file in one step, which is several times as quick. */
export interface Shortcut {
  /** Sticky. Matches a line end, an indent and one well-formed empty element, and captures values without entities. */
  line: RegExp;
  /** `depth` is the element's. Returning false leaves the line to `open` and `close`. */
  read(match: RegExpExecArray, depth: number): boolean;
}

interface Element {
  name: string;
  attributes: Record<string, string>;
  attributeCount: number;
  /** The characters in its attributes and in those of the elements around it. */
  attributeSize: number;
  /** So far, if it was asked for. */
  text?: string;
}

function malformed(cause: string): InvalidUpload {
  return new InvalidUpload(`The XML is malformed: ${cause.slice(0, 200)}.`);
}

function append(soFar: string, more: string): string {
  return soFar.length < MAX_TEXT_CHARACTERS ? soFar + more : soFar;
}

/** Every line must end in a line feed. */
export class XmlTokenizer {
  private text = '';
  private at = 0;
  /** Reads on from `at`, and answers false if that takes the next piece, or if the root is closed. */
  private step: () => boolean = this.readContent;
  private readonly open: Element[] = [];
  /** The one whose start tag is being read. */
  private opening!: Element;
  private attribute = { name: '', quote: '' };
  /** The value or comment so far. */
  private gathered = '';
  private isAtStart = true;
  private isClosed = false;

  constructor(
    private readonly handler: XmlHandler,
    /** The line on which `text` begins. */
    private firstLine: number,
    private readonly checkRoot: (name: string) => void,
  ) {}

  get line(): number {
    return this.firstLine + lineEndsIn(this.text, this.at);
  }

  /** Once the root is closed, returns the text that follows it. */
  write(piece: string): string | undefined {
    this.firstLine = this.line;
    // Unlike `+`, this gives a flat string, which is quicker to read.
    this.text = [this.text.slice(this.at), piece].join('');
    this.at = 0;
    while (this.step());
    if (this.isClosed) return this.text.slice(this.at);
    if (this.text.length - this.at <= MAX_MARKUP_CHARACTERS) return undefined;
    throw malformed('a name, or an entity after "&", does not end');
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  /** Waits for the next piece if the text ends in what `begun` matches, and otherwise refuses it. */
  private waitOrRefuse(begun: RegExp, cause: string): false {
    begun.lastIndex = this.at;
    if (begun.test(this.text)) return false;
    this.match(/\s*/y);
    throw malformed(cause);
  }

  private enter(step: () => boolean, skipped = 0): true {
    this.step = step;
    this.at += skipped;
    return true;
  }

  private readContent(): boolean {
    const parent = this.open.at(-1);
    if (parent && parent.text === undefined && this.handler.shortcut) this.takeShortcuts(this.handler.shortcut);
    const markup = this.text.indexOf('<', this.at);
    // What lies before the root is a log line.
    if (!parent) this.at = markup < 0 ? this.text.length : markup;
    else if (markup !== this.at) {
      const raw = this.upTo(markup);
      if (raw.includes(']]>')) this.refuseAt(raw.indexOf(']]>'), 'the string "]]>" is disallowed in char data');
      this.addText(this.decode(raw));
    }
    if (markup < 0) return false;
    const second = this.text[markup + 1];
    if (second === '/') return this.readCloseTag();
    return second === '!' || second === '?' ? this.readOpener() : this.readTagName();
  }

  private takeShortcuts({ line, read }: Shortcut): void {
    const depth = this.open.length + 1;
    for (let match; (match = this.match(line));) {
      if (read(match, depth)) continue;
      this.at = match.index;
      return;
    }
  }

  /** Without an `end`, all that the next piece cannot change the meaning of. */
  private upTo(end: number): string {
    if (end >= 0) return this.text.slice(this.at, end);
    return this.text.slice(this.at).replace(BEGUN_TEXT, '');
  }

  /** Passes `raw`, which begins at `at`. */
  private decode(raw: string): string {
    const start = this.at;
    const decoded = !raw.includes('&')
      ? raw
      : raw.replace(REFERENCE, (reference, offset: number) => {
          this.at = start + offset;
          return resolveReference(reference);
        });
    this.at = start + raw.length;
    return decoded;
  }

  private refuseAt(offset: number, cause: string): never {
    this.at += offset;
    throw malformed(cause);
  }

  private addText(text: string): void {
    const parent = this.open.at(-1)!;
    if (parent.text !== undefined) parent.text = append(parent.text, text);
  }

  private readTagName(): boolean {
    this.at++;
    const name = this.match(TAG_NAME)?.[0];
    if (name === undefined) {
      this.at--;
      return this.waitOrRefuse(BEGUN_TAG, 'disallowed character in tag name');
    }
    const attributes = Object.create(NO_ATTRIBUTES) as Element['attributes'];
    const attributeSize = this.open.at(-1)?.attributeSize ?? 0;
    this.opening = { name, attributes, attributeCount: 0, attributeSize, text: undefined };
    return this.enter(this.readAttributes);
  }

  private readAttributes(): boolean {
    for (let match; (match = this.match(ATTRIBUTE));) {
      if (match[2] !== undefined) this.addAttribute(match[1]!, match[2]);
      else {
        this.attribute = { name: match[1]!, quote: match[3]! };
        this.gathered = '';
        return this.enter(this.readValue);
      }
    }
    if (!this.match(TAG_END)) return this.waitOrRefuse(BEGUN_ATTRIBUTE, 'expected name="value", or the end of the tag');
    const element = this.opening;
    const depth = this.open.push(element);
    if (depth === 1) this.checkRoot(element.name);
    if (depth > LIMITS.nestingLevels) {
      throw new InvalidUpload(`The XML is nested deeper than the limit of ${LIMITS.nestingLevels} levels.`);
    }
    if (this.handler.open(element.name, element.attributes, depth)) element.text = '';
    this.isAtStart = false;
    this.step = this.readContent;
    return this.text[this.at - 2] !== '/' || this.close();
  }

  private readValue(): boolean {
    const end = this.text.indexOf(this.attribute.quote, this.at);
    const raw = this.upTo(end);
    if (raw.includes('<')) this.refuseAt(raw.indexOf('<'), 'disallowed character "<" in the value of an attribute');
    this.gathered = append(this.gathered, this.decode(raw.replace(/[\t\n]/g, ' ')));
    if (end < 0) return false;
    this.addAttribute(this.attribute.name, this.gathered);
    return this.enter(this.readAttributes, 1);
  }

  private addAttribute(name: string, value: string): void {
    const element = this.opening;
    if (element.attributes[name] !== undefined) throw malformed(`duplicate attribute: ${name}`);
    element.attributes[name] = value;
    if (++element.attributeCount > MAX_ATTRIBUTES) {
      throw new InvalidUpload(`An element has more than the limit of ${MAX_ATTRIBUTES} attributes.`);
    }
    if ((element.attributeSize += name.length + value.length) > MAX_OPEN_ATTRIBUTES_MIB * 2 ** 20) {
      throw new InvalidUpload(
        `The attributes of an element and those around it are past the limit of ${MAX_OPEN_ATTRIBUTES_MIB} MiB.`,
      );
    }
  }

  private readCloseTag(): boolean {
    const name = this.match(CLOSE_TAG)?.[1];
    if (name === undefined) return this.waitOrRefuse(BEGUN_TAG, 'disallowed character in closing tag');
    if (this.open.length === 0) throw malformed(`unmatched closing tag: ${name}`);
    if (name !== this.open.at(-1)!.name) throw malformed('unexpected close tag');
    return this.close();
  }

  private close(): boolean {
    const { name, text = '' } = this.open.pop()!;
    this.handler.close(name, this.open.length + 1, text);
    this.isClosed = this.open.length === 0;
    return !this.isClosed;
  }

  /** What begins with `<!` or `<?`. */
  private readOpener(): boolean {
    const opener = this.text.slice(this.at, this.at + LONGEST_OPENER);
    if (opener.length < LONGEST_OPENER && !opener.includes('>')) return false;
    // A second declaration is the sign of a document that broke off.
    if (/^<\?xml[\s?]/i.test(opener) && !this.isAtStart) {
      throw malformed('an XML declaration must be at the start of the document');
    }
    this.isAtStart = false;
    this.gathered = '';
    if (opener.startsWith('<?')) return this.enter(this.readInstruction, '<?'.length);
    if (opener.startsWith('<!--')) return this.enter(this.readComment, '<!--'.length);
    if (opener === '<![CDATA[' && this.open.length > 0) return this.enter(this.readCdata, LONGEST_OPENER);
    if (opener !== '<!DOCTYPE') throw malformed('incorrect syntax');
    if (this.open.length > 0) throw malformed('inappropriately located doctype declaration');
    return this.match(DOCTYPE) !== null;
  }

  /** Passes the text before `terminator`, or all that cannot be the start of one. */
  private takeUntil(terminator: string): string {
    const { text, at } = this;
    const end = text.indexOf(terminator, at);
    this.at = end >= 0 ? end : Math.max(at, text.length - terminator.length + 1);
    return text.slice(at, this.at);
  }

  private leaveAt(terminator: string): boolean {
    return this.text.startsWith(terminator, this.at) && this.enter(this.readContent, terminator.length);
  }

  private readInstruction(): boolean {
    this.takeUntil('?>');
    return this.leaveAt('?>');
  }

  private readCdata(): boolean {
    this.addText(this.takeUntil(']]>'));
    return this.leaveAt(']]>');
  }

  private readComment(): boolean {
    this.gathered = append(this.gathered, this.takeUntil('--'));
    if (this.at + '-->'.length > this.text.length) return false;
    if (!this.leaveAt('-->')) throw malformed('malformed comment');
    this.handler.comment?.(this.gathered);
    return true;
  }
}
