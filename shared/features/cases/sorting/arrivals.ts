// A run's results in the order of its file. The names lie apart from all else, since they are mostly those of an
// earlier run, and then need be neither sorted nor packed again.
import { hash } from 'node:crypto';
import { ByteList, viewOf } from '../../../model/bytes';
import type { CaseResult } from '../../../model/cases';
import { refuseRepeats, spellOutHalves } from '../limits';
import { RecordWriter } from './records';
import { SortedPart } from './sorted-part';
import { Squeezed } from './spill';

/** Names are encoded so many at a time, which is several times as quick. Each may keep a piece of the file in memory. */
const NAMES_IN_BATCH = 256;
/** So many bytes of names are sorted at once. Those of 100,000 cases mostly fit. */
const PART_BYTES = 8_000_000;

export class Arrivals {
  /** Without their names. */
  readonly records = new RecordWriter();
  count = 0;
  private batch: string[] = [];
  private readonly text = new ByteList();
  private bounds = [0];
  private readonly fullParts: { text: Squeezed; bounds: Uint32Array }[] = [];
  private digest = '';
  private streak = { name: '', count: 0 };

  add(result: CaseResult): void {
    this.records.add(result, this.count++);
    if (this.batch.push(result.name) === NAMES_IN_BATCH) this.encodeBatch();
  }

  get isPartFull(): boolean {
    return this.text.length >= PART_BYTES;
  }

  /** Equal for the same names so far, in the same order. Call it once at the end of each part, and it grows by that one's. */
  digestOfNames(): string {
    this.encodeBatch();
    this.digest += hash('sha256', new Uint32Array(this.bounds), 'base64') + hash('sha256', this.text.bytes, 'base64');
    return this.digest;
  }

  /** Keeps the part compressed and unsorted, and begins the next. */
  setPartAside(): void {
    this.fullParts.push({ text: new Squeezed(this.text.bytes), bounds: new Uint32Array(this.bounds) });
    this.bounds = [0];
    this.text.length = 0;
  }

  /** Hands over each part that was set aside, answers with the last, and starts anew. The last is good until the next `add`. */
  sort(takeEarlier?: (part: SortedPart) => void): SortedPart {
    this.encodeBatch();
    const { records } = this;
    let starts = records.starts();
    const sortNext = (text: DataView, bounds: Uint32Array) => {
      const part = new SortedPart({ text, bounds }, records.bytes.view, starts);
      starts = starts.subarray(bounds.length - 1);
      return part;
    };
    for (let full; (full = this.fullParts.shift());) takeEarlier!(sortNext(viewOf(full.text.unpack()), full.bounds));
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
  }

  /** A runaway loop is refused at once. Repeats that lie apart are counted when they have been sorted. */
  private noteStreak(batch: string[]): void {
    const name = batch[0]!;
    if (!batch.every((each) => each === name)) return;
    if (name !== this.streak.name) this.streak = { name, count: 0 };
    refuseRepeats(name, (this.streak.count += batch.length), 0);
  }
}
