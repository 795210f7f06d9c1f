// A run's results in the order of its file. The names lie apart from all else, since they are mostly those of an
// earlier run, and then need be neither sorted nor packed again.
import { createHash, type Hash } from 'node:crypto';
import { ByteList, viewOf } from '../../../model/bytes';
import type { CaseResult } from '../../../model/cases';
import { refuseRepeats, spellOutHalves } from '../limits';
import { RecordWriter } from './records';
import { SortedPart } from './sorted-part';
import { Squeezed } from './spill';

/** Names are encoded so many at a time, which is several times as quick. Each may keep a piece of the file in memory. */
const NAMES_IN_BATCH = 256;
/** So many bytes of names are sorted at once. Those of 100,000 cases mostly fit, and the parts before the last wait compressed. */
const PART_BYTES = 8_000_000;

export class Arrivals {
  /** Without their names. */
  readonly records = new RecordWriter();
  count = 0;
  private batch: string[] = [];
  private readonly text = new ByteList();
  private bounds = [0];
  private readonly fullParts: { text: Squeezed; bounds: Uint32Array }[] = [];
  private hash?: Hash;
  private streak = { name: '', count: 0 };

  add(result: CaseResult): void {
    this.records.add(result, this.count++);
    if (this.batch.push(result.name) === NAMES_IN_BATCH) this.encodeBatch();
  }

  /** Equal for the same names in the same order. Call it once, after the last `add`. */
  digestOfNames(): string {
    this.encodeBatch();
    return this.addToHash(new Uint32Array(this.bounds)).digest('base64');
  }

  /** Hands over each part but the last, answers with that one, and starts anew. The last is good until the next `add`. */
  sort(takeEarlier: (part: SortedPart) => void): SortedPart {
    this.encodeBatch();
    const { records } = this;
    let starts = records.starts();
    const sortNext = (text: DataView, bounds: Uint32Array) => {
      const part = new SortedPart({ text, bounds }, records.bytes.view, starts);
      starts = starts.subarray(bounds.length - 1);
      return part;
    };
    for (let full; (full = this.fullParts.shift());) takeEarlier(sortNext(viewOf(full.text.unpack()), full.bounds));
    const last = sortNext(this.text.view, new Uint32Array(this.bounds));
    this.bounds = [0];
    this.text.length = 0;
    records.clear();
    return last;
  }

  private encodeBatch(): void {
    const { batch, text, bounds } = this;
    if (batch.length === 0) return;
    this.batch = [];
    this.noteStreak(batch);
    let end = text.length;
    const joined = batch.join('');
    const isAscii = text.addText(joined) === joined.length;
    if (!isAscii) text.length = end;
    for (const name of batch) bounds.push((end += isAscii ? name.length : text.addText(spellOutHalves(name))));
    if (text.length < PART_BYTES) return;
    const full = { text: new Squeezed(text.bytes), bounds: new Uint32Array(bounds) };
    this.addToHash(full.bounds);
    this.fullParts.push(full);
    this.bounds = [0];
    text.length = 0;
  }

  private addToHash(bounds: Uint32Array): Hash {
    return (this.hash ??= createHash('sha256')).update(`${bounds.length};`).update(bounds).update(this.text.bytes);
  }

  /** A runaway loop is refused at once. Repeats that lie apart are counted when they have been sorted. */
  private noteStreak(batch: string[]): void {
    const name = batch[0]!;
    if (!batch.every((each) => each === name)) return;
    if (name !== this.streak.name) this.streak = { name, count: 0 };
    refuseRepeats(name, (this.streak.count += batch.length), 0);
  }
}
