import { isAscii } from 'node:buffer';
import { ByteList, ByteRange, viewOf } from '../../../model/bytes';
import { asciiHasWords, hasWords } from '../../../model/search';
import type { BlockDecoder, BlockWriter } from '../../../storage/blocks';
import { jsonSection, parseSection } from '../../../storage/sections';
import type { NamesDigest } from '../rules/case-digest';

/** The mean size of a block of names, in bytes: small enough to unpack for one case, large enough to be few. */
const MEAN_BLOCK_BYTES = 256 * 1024;
/** Ends a block of names that happen to hold no cut. The next cut brings the blocks back in step. */
const MAX_BLOCK_BYTES = 8 * MEAN_BLOCK_BYTES;
const GOLDEN_RATIO = 0x9e3779b1 | 0;

/** A name decides by itself whether a block ends after it, so that adding a case changes one block and no other. */
function endsBlock({ view, start, length }: ByteRange): boolean {
  // A multiplicative hash, four bytes at a time. A call into zlib for each name costs many times as much.
  let hash = length;
  for (let at = 0; at < length;) {
    const isWord = at + 4 <= length;
    hash = Math.imul(hash ^ (isWord ? view.getInt32(start + at, true) : view.getUint8(start + at)), GOLDEN_RATIO);
    hash ^= hash >>> 15;
    at += isWord ? 4 : 1;
  }
  return ((Math.imul(hash, GOLDEN_RATIO) >>> 0) / 2 ** 32) * MEAN_BLOCK_BYTES < length;
}

/**
 * Cuts sorted names into blocks. Lists that have a stretch of names in common share its blocks. A block has two
 * sections: each name's length in UTF-16 units (16 bits, little-endian), and all the names as one UTF-8 text.
 */
export class NamesWriter {
  count = 0;
  private readonly index: NameBlock[] = [];
  private readonly text = new ByteList();
  /** In bytes. */
  private lengths: number[] = [];

  constructor(
    private readonly blocks: Pick<BlockWriter, 'add'>,
    private readonly digest?: NamesDigest,
  ) {}

  get isAtCut(): boolean {
    return this.lengths.length === 0;
  }

  addName(name: string | ByteRange): void {
    const { text } = this;
    const length = typeof name === 'string' ? text.addText(name) : text.addBytes(name);
    this.count++;
    this.lengths.push(length);
    if (endsBlock(new ByteRange(text.view, text.length - length, length)) || text.length >= MAX_BLOCK_BYTES) this.cut();
  }

  addBlock({ id, first, count }: NameBlock): void {
    this.index.push({ id, first, from: this.count, count });
    this.count += count;
  }

  /** Returns the ID of the list's index. */
  end(): string {
    if (!this.isAtCut) this.cut();
    return this.blocks.add('TestCaseRun', [jsonSection(this.index)]);
  }

  private cut(): void {
    const { lengths } = this;
    const text = this.text.take();
    const id = this.blocks.add('TestCaseRun', [encodeLengths(text, lengths), text]);
    this.digest?.addNames(text, lengths);
    const first = text.toString('utf8', 0, lengths[0]);
    this.index.push({ id, first, from: this.count - lengths.length, count: lengths.length });
    this.lengths = [];
  }
}

function encodeLengths(text: Buffer, byteLengths: readonly number[]): Buffer {
  const encoded = Buffer.allocUnsafe(byteLengths.length * 2);
  const [view, isPlain] = [viewOf(encoded), isAscii(text)];
  for (let at = 0, start = 0; at < byteLengths.length; start += byteLengths[at++]!) {
    const bytes = byteLengths[at]!;
    view.setUint16(at * 2, isPlain ? bytes : text.toString('utf8', start, start + bytes).length, true);
  }
  return encoded;
}

/** Names in order, cut from one text only when asked for. */
export class Names {
  readonly count: number;
  private readonly starts: Uint32Array;
  /** ASCII stays as bytes until the whole text is asked for, since most readers want a few names of thousands. */
  private content: Buffer | string;

  constructor([lengths, text]: Buffer[]) {
    this.content = isAscii(text!) ? text! : text!.toString();
    this.count = lengths!.length / 2;
    const [starts, view] = [new Uint32Array(this.count + 1), viewOf(lengths!)];
    for (let at = 1; at < starts.length; at++) starts[at] = starts[at - 1]! + view.getUint16(at * 2 - 2, true);
    this.starts = starts;
  }

  get text(): string {
    if (typeof this.content !== 'string') this.content = this.content.toString('latin1');
    return this.content;
  }

  /** Of the text. */
  get length(): number {
    return this.content.length;
  }

  /** Whether the text holds all of `words`, as it does if any one name does. */
  hasWords(words: readonly string[]): boolean {
    return typeof this.content === 'string' ? hasWords(words)(this.content) : asciiHasWords(words, this.content);
  }

  at(index: number): string {
    const [start, end] = [this.starts[index], this.starts[index + 1]];
    return typeof this.content === 'string'
      ? this.content.slice(start, end)
      : this.content.toString('latin1', start, end);
  }

  /** How many names in a row, from `index` on, equal those of `other` from `otherIndex` on. */
  countShared(index: number, other: Names, otherIndex: number): number {
    const most = Math.min(this.count - index, other.count - otherIndex);
    const shift = other.starts[otherIndex]! - this.starts[index]!;
    const areEqual = (from: number, to: number) => {
      for (let at = from + 1; at <= to; at++) {
        if (this.starts[index + at]! + shift !== other.starts[otherIndex + at]) return false;
      }
      const [start, end] = [this.starts[index + from]!, this.starts[index + to]!];
      return this.text.slice(start, end) === other.text.slice(start + shift, end + shift);
    };
    // Comparing many names as one text is far quicker, so the step grows while they are equal.
    let shared = 0;
    for (let step = 1; step >= 1 && shared < most;) {
      const to = Math.min(shared + step, most);
      if (areEqual(shared, to)) [shared, step] = [to, step * 2];
      else step = (to - shared) >> 1;
    }
    return shared;
  }
}

export const NAMES: BlockDecoder<Names> = {
  kind: 'TestCaseRun',
  name: 'names',
  sections: [0, 1],
  decode: (sections) => new Names(sections),
};

/** An entry of a run's index of names. Runs that share a block's ID share those names. */
export interface NameBlock {
  id: string;
  first: string;
  /** The position in the run of the first name. */
  from: number;
  count: number;
}

export const NAME_INDEX: BlockDecoder<NameBlock[]> = {
  kind: 'TestCaseRun',
  name: 'name-index',
  sections: [0],
  decode: ([json]) => parseSection(json!),
};
