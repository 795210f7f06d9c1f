// Finds where XML begins in a file that also has log lines, or several documents one after the other.

/**
 * A declaration or a comment anywhere, or a tag that begins a line. A log's `Foo.<init>` is neither. A stray tag of a
 * damaged document is, and the parser then refuses it, so that no result is taken for a log line.
 */
const MARKUP = /<\?xml\s|<!--|(?<=\n[ \t]{0,200})<(?:[?!]\w|\/?[a-z_][\w:.-]{0,200}[\s/>])/i;
const OPEN_ENDED = /\n[ \t]{0,200}(<[^\s>]{0,202})?$|<[^\s<>]{0,4}$/;

/** Takes the text outside a document, piece by piece. */
export class DocumentFinder {
  /** Of the text that it has passed over. */
  lineEnds = 0;
  /** The end of the text so far, where that may be the beginning of markup. A root may follow another at once. */
  private held = '\n';
  private isInComment = false;

  /** A comment before the first root can name the producer. Those between documents belong to neither. */
  constructor(private readonly isFirst: boolean) {}

  /** Whether the file ends in the middle of a tag. */
  get isCutOff(): boolean {
    return /^\n\s*<[^\d]*$/.test(this.held);
  }

  /** The text from the beginning of the next document, if that is in this piece. */
  find(piece: string): string | undefined {
    let text = this.held + piece;
    let ownFrom = this.held.length;
    const skip = (length: number) => {
      this.lineEnds += text.slice(ownFrom, length).split('\n').length - 1;
      ownFrom = Math.max(ownFrom - length, 0);
      text = text.slice(length);
    };
    for (;;) {
      const match = (this.isInComment ? /-->/ : MARKUP).exec(text);
      if (!match) break;
      if (!this.isInComment && (this.isFirst || match[0] !== '<!--')) {
        skip(match.index);
        return text;
      }
      skip(match.index + match[0].length);
      this.isInComment = !this.isInComment;
    }
    this.held = this.isInComment ? text.slice(-2) : (OPEN_ENDED.exec(text.slice(-500))?.[0] ?? '');
    skip(text.length);
    return undefined;
  }
}
