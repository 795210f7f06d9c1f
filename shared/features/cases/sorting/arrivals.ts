// A run's results in the order of its file. The names lie apart from all else, since they are mostly those of an
// earlier run, and then need be neither sorted nor packed again.
import { createHash } from 'node:crypto';
import { ByteList, ByteRange, viewOf } from '../../../model/bytes';
import type { CaseResult } from '../../../model/cases';
import { refuseRepeats, spellOutHalves } from '../limits';
import { recordAt, RecordWriter } from './records';
import { PIECE_BYTES, Squeezed } from './spill';

/** Names are encoded so many at a time, which is several times as quick. Each may keep a piece of the file in memory. */
const NAMES_IN_BATCH = 256;

export class Arrivals {
  /** Without their names. */
  readonly records = new RecordWriter();
  count = 0;
  private batch: string[] = [];
  private readonly text = new ByteList();
  /** In bytes. */
  private lengths: number[] = [];
  private readonly pieces: { text: Squeezed; lengths: Uint32Array }[] = [];
  private readonly hash = createHash('sha256');
  private streak = { name: '', count: 0 };

  /** Of the records and their names together. */
  get bytes(): number {
    this.encodeBatch();
    return this.pieces.reduce((sum, { text }) => sum + text.rawLength, this.records.bytes.length + this.text.length);
  }

  add(result: CaseResult): void {
    this.records.add(result, this.count++, '');
    if (this.batch.push(result.name) === NAMES_IN_BATCH) this.encodeBatch();
  }

  /** Equal for the same names in the same order. Call it once, after the last `add`. */
  digestOfNames(): string {
    this.encodeBatch();
    this.addToHash(this.text.bytes, Uint32Array.from(this.lengths));
    return this.hash.digest('base64');
  }

  /** Hands over each record with its name, and keeps none. */
  empty(take: (record: ByteRange, name: ByteRange) => void): void {
    this.encodeBatch();
    let start = 0;
    const takeEach = (text: DataView, lengths: ArrayLike<number>) => {
      for (let at = 0, offset = 0; at < lengths.length; offset += lengths[at++]!) {
        const record = recordAt(this.records.bytes.view, start);
        start += record.length;
        take(record, new ByteRange(text, offset, lengths[at]!));
      }
    };
    for (let piece; (piece = this.pieces.shift());) takeEach(viewOf(piece.text.unpack()), piece.lengths);
    takeEach(this.text.view, this.lengths.splice(0));
    this.text.length = this.records.bytes.length = 0;
  }

  private encodeBatch(): void {
    const { batch, text, lengths } = this;
    if (batch.length === 0) return;
    this.batch = [];
    this.noteStreak(batch);
    const [start, joined] = [text.length, batch.join('')];
    const isAscii = text.addText(joined) === joined.length;
    if (!isAscii) text.length = start;
    for (const name of batch) lengths.push(isAscii ? name.length : text.addText(spellOutHalves(name)));
    if (text.length < PIECE_BYTES) return;
    const piece = { text: new Squeezed(text.bytes), lengths: Uint32Array.from(lengths) };
    this.addToHash(text.bytes, piece.lengths);
    this.pieces.push(piece);
    text.length = lengths.length = 0;
  }

  private addToHash(text: Buffer, lengths: Uint32Array): void {
    this.hash.update(`${lengths.length};`).update(lengths).update(text);
  }

  /** A runaway loop is refused at once. Repeats that lie apart are counted when they have been sorted. */
  private noteStreak(batch: string[]): void {
    const name = batch[0]!;
    if (!batch.every((each) => each === name)) return;
    if (name !== this.streak.name) this.streak = { name, count: 0 };
    refuseRepeats(name, (this.streak.count += batch.length), 0);
  }
}
