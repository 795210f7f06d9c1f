import { InvalidUpload, messageOf } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { type TextFile } from '../format';
import { located } from '../refusal';

const MAX_PART_MIB = 32;
const MAX_KEPT_LINES = 2 ** 26;
const MAX_KEY_CHARACTERS = 64;
const [QUOTE, BACKSLASH, COMMA, NEWLINE, SPACE] = ['"', '\\', ',', '\n', ' '].map((text) => text.charCodeAt(0));
const [OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST] = [...'{}[]'].map((text) => text.charCodeAt(0));
const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\[^][^"\\]*)*"?|-?\b(?:nan|inf(?:inity)?)\b/gi;
// eslint-disable-next-line no-control-regex
const ESCAPE_OR_CONTROL = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})|[\\\0-\x1f]/g;
/** GoogleTest 1.12 leaves it out before the suite that holds a failure of the global set-up. */
const MISSING_COMMA = /\}(?= +\{\s+"name": "NonTestSuiteFailure")/;

export type JsonObject = Readonly<Record<string, unknown>>;

export const asText = (value: unknown) => (typeof value === 'string' ? value : undefined);
export const asObject = (value: unknown) => (typeof value === 'object' && value !== null ? (value as JsonObject) : {});
export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** A finite number, also from a converter that has put it in quotes. */
export function asNumber(value: unknown): number | undefined {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return Number.isFinite(number) ? (number as number) : undefined;
}

/**
 * Hands over, one at a time, the objects of every list under the key `listKey`. Returns the rest of the document, in
 * which those lists are empty, so memory does not grow with their length. `before` is the text of that rest so far.
 * A key such as `results.tests` asks only for the list at that path from the top.
 */
export async function readJson(
  file: TextFile,
  listKey: string,
  onItem: (item: JsonObject, before: string) => void,
): Promise<JsonObject> {
  const splitter = new ListSplitter(listKey, onItem);
  const locating = <Value>(step: () => Value): Value => {
    try {
      return step();
    } catch (error) {
      throw located(error, file.name, splitter.line);
    }
  };
  for await (const piece of file.pieces) locating(() => splitter.write(piece));
  return locating(() => splitter.end());
}

/** Finds only where the items begin and end. Parsing them, and the rest, is left to `JSON.parse`. */
class ListSplitter {
  /** After a fault, where it lies, if that is known. */
  line: number | undefined = 1;
  private newlines = 0;
  private depth = 0;
  private inString = false;
  private escaped = false;
  /** The last string outside the lists, while it is short enough to be their key. */
  private key = '';
  /** The key of each open object and list outside the lists, by depth. */
  private readonly keys: string[] = [];
  /** The depth inside the open list, or 0. */
  private listDepth = 0;
  private listLine = 0;
  private last: 'bracket' | 'item' | 'comma' = 'bracket';
  private item = '';
  private itemLine = 0;
  private rest = '';
  /** How much of `rest` only stands in for the lines of the lists. */
  private skipped = 0;

  constructor(
    private readonly listKey: string,
    private readonly onItem: (item: JsonObject, before: string) => void,
  ) {}

  write(piece: string): void {
    let start = 0;
    for (let at = 0; at < piece.length; at++) {
      const code = piece.charCodeAt(at);
      if (code === NEWLINE) this.newlines++;
      if (this.inString) {
        this.readString(code);
      } else if (this.listDepth > 0 && this.depth === this.listDepth) {
        this.readBetweenItems(code);
        start = at;
      } else if (code === QUOTE) {
        this.inString = true;
        this.key = '';
      } else if (code === OPEN_OBJECT || code === OPEN_LIST) {
        if (++this.depth > LIMITS.nestingLevels)
          this.fail(`is nested deeper than the limit of ${LIMITS.nestingLevels} levels`);
        if (this.listDepth > 0) continue;
        this.keys[this.depth] = this.key;
        if (code === OPEN_LIST && this.isAtListKey()) this.openList(piece.slice(start, at + 1));
      } else if (code === CLOSE_OBJECT || code === CLOSE_LIST) {
        this.depth--;
        if (this.listDepth > 0 && this.depth === this.listDepth) this.closeItem(this.item + piece.slice(start, at + 1));
      }
    }
    if (this.listDepth === 0) this.rest += piece.slice(start);
    else if (this.depth > this.listDepth) this.item += piece.slice(start);
    if (Math.max(this.rest.length - this.skipped, this.item.length) > MAX_PART_MIB * 2 ** 20) {
      this.fail(`has an entry, or text outside its entries, past the limit of ${MAX_PART_MIB} MiB`);
    }
  }

  end(): JsonObject {
    if (this.depth > 0 || this.inString) this.fail('is truncated: it ends before its brackets are closed');
    return this.parse(this.rest, 1);
  }

  private isAtListKey(): boolean {
    if (!this.listKey.includes('.')) return this.key === this.listKey;
    return this.listKey.endsWith(`.${this.key}`) && this.keys.slice(2, this.depth + 1).join('.') === this.listKey;
  }

  private readString(code: number): void {
    if (this.escaped) this.escaped = false;
    else if (code === BACKSLASH) this.escaped = true;
    else if (code === QUOTE) this.inString = false;
    else if (this.listDepth === 0 && this.key.length < MAX_KEY_CHARACTERS) this.key += String.fromCharCode(code);
  }

  private readBetweenItems(code: number): void {
    if (code <= SPACE!) return;
    if (code === COMMA && this.last === 'item') {
      this.last = 'comma';
    } else if (code === OPEN_OBJECT && this.last !== 'item') {
      this.depth++;
      this.itemLine = this.newlines + 1;
    } else if (code === CLOSE_LIST && this.last !== 'comma') {
      // The line ends stay, so that a fault in the rest is reported at its own line.
      const lines = Math.min(this.newlines - this.listLine, MAX_KEPT_LINES - this.skipped);
      this.rest += '\n'.repeat(lines);
      this.skipped += lines;
      this.depth--;
      this.listDepth = 0;
      this.key = '';
    } else {
      this.fail(`is malformed: "${this.listKey}" must be a list of objects`);
    }
  }

  private openList(textBefore: string): void {
    this.rest += textBefore;
    this.listDepth = this.depth;
    this.listLine = this.newlines;
    this.last = 'bracket';
  }

  private closeItem(text: string): void {
    this.item = '';
    this.last = 'item';
    this.line = this.itemLine;
    this.onItem(this.parse(text, this.itemLine), this.rest);
  }

  private parse(text: string, firstLine: number): JsonObject {
    try {
      return asObject(JSON.parse(text));
    } catch {
      return this.parseMended(text, firstLine);
    }
  }

  private parseMended(text: string, firstLine: number): JsonObject {
    try {
      text = mend(text);
      return asObject(JSON.parse(text));
    } catch (error) {
      const [cause, position] = messageOf(error).split(/(?: in JSON)? at position (\d+)|, (?:\.\.\.)?"/);
      const isPlaced = position !== undefined || firstLine > 1;
      this.line = isPlaced ? firstLine + linesIn(text, Number(position ?? 0)) : undefined;
      throw new InvalidUpload(`The JSON is malformed: ${cause}.`);
    }
  }

  private fail(cause: string): never {
    this.line = this.newlines + 1;
    throw new InvalidUpload(`The JSON ${cause}.`);
  }
}

function linesIn(text: string, end: number): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Google Benchmark writes bare `NaN` and `Infinity`, and its old versions leave backslashes in paths unescaped. */
function mend(text: string): string {
  return text
    .replace(MISSING_COMMA, '},')
    .replace(STRING_OR_NON_FINITE, (token) =>
      token.startsWith('"')
        ? token.replace(ESCAPE_OR_CONTROL, (part) => (part.length > 1 ? part : JSON.stringify(part).slice(1, -1)))
        : 'null',
    );
}
