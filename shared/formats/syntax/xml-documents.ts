// Finds where XML begins in a file that also has log lines, or several documents one after the other.
import { lineEndsIn } from './xml-text';

/**
 * Signs of XML that a log's `Foo.<init>` does not have. A stray tag of a damaged document has them, and the parser then
 * refuses it, so that no result is taken for a log line.
 */
const MARKUP = new RegExp(
  [
    /<\?xml\s|<!--/,
    // A tag that has an attribute, or is followed by another.
    /<[a-z_][\w:.-]{0,100}(?:\s{1,100}[\w:.-]{1,100}=["']|><)/,
    // Any tag that begins a line.
    /<(?<=[\r\n][ \t]{0,100}<)(?:[?!]\w|\/?[a-z_][\w:.-]{0,100}[\s/>])/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
/** More than any sign is long. */
const HELD_CHARACTERS = 500;

/** Takes the text outside a document, piece by piece. */
export class DocumentFinder {
  /** The end of the text so far, since a sign can span pieces. A root may follow another at once, as on a new line. */
  private held = '\n';
  private isInComment = false;
  /** Before `held`. */
  private lineEndsPassed = -1;

  /** A comment before the first root can name the producer. Those between documents belong to neither. */
  constructor(private readonly isFirst: boolean) {}

  /** In the text that is no part of a document. */
  get lineEnds(): number {
    return this.lineEndsPassed + lineEndsIn(this.held);
  }

  /** Whether the file ends in the middle of a tag. */
  get isCutOff(): boolean {
    return /[\r\n][ \t]*<[a-z_?!/]?[\w:.-]*$/i.test(this.held);
  }

  /** The text from the beginning of the next document, if that is in this piece. */
  find(piece: string): string | undefined {
    this.held += piece;
    for (let match; (match = (this.isInComment ? /-->/ : MARKUP).exec(this.held));) {
      if (!this.isInComment && (this.isFirst || match[0] !== '<!--')) {
        this.pass(match.index);
        const document = this.held;
        this.held = '';
        return document;
      }
      this.pass(match.index + match[0].length);
      this.isInComment = !this.isInComment;
    }
    this.pass(Math.max(this.held.length - HELD_CHARACTERS, 0));
    return undefined;
  }

  private pass(length: number): void {
    this.lineEndsPassed += lineEndsIn(this.held.slice(0, length));
    this.held = this.held.slice(length);
  }
}
