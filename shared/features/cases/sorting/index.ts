import type { CaseResult, FoldedCase } from '../../../model/cases';
import { refuseRepeats } from '../limits';
import { foldResults } from '../rules/fold-cases';
import { tellApart, withoutAggregated } from '../rules/tell-apart';
import { Arrivals } from './arrivals';
import { Merge } from './merge';
import { plainHeadAt, resultAt, thaw, type HeldResult } from './records';
import type { SortedPart } from './sorted-part';
import { Spill } from './spill';

/** Of results without their names, before they are spilled: enough that a run of 100,000 cases seldom is. */
const MAX_HELD_BYTES = 30_000_000;

/** Sorts and folds a run's results. They wait as bytes and, if there are millions, sorted and compressed. */
export class CaseSorter {
  /** Known once it has folded: the first name whose repeats were told apart, although they may be retries. */
  unknownRepeat?: string;
  /** Known once it has folded, unless a name came twice: for each case, the position of its result in the file. */
  order?: Uint32Array;
  /** Whether its names are too many to sort at once. */
  isLong = false;
  private readonly arrivals = new Arrivals();
  private readonly spills: Spill[] = [];
  private hasDigest = true;

  /** `mayBeKnown` is asked, with the digest so far, after each part of a long list of names. */
  constructor(private readonly mayBeKnown: (digest: string) => boolean = () => false) {}

  /** Whether all results are still in the order of their file, as `foldedIn` needs them. */
  get isUnsorted(): boolean {
    return this.spills.length === 0;
  }

  add(result: CaseResult): void {
    const { arrivals } = this;
    arrivals.add(result);
    if (arrivals.isPartFull) this.endPart();
    else if (arrivals.records.bytes.length > MAX_HELD_BYTES) this.spill();
  }

  spill(): void {
    this.hasDigest = false;
    this.addSpill(this.arrivals.sort(this.addSpill));
  }

  /** Equal for the same names in the same order, and undefined after a `spill`. Ask once, after the last `add`. */
  digestOfNames(): string | undefined {
    return this.hasDigest ? this.arrivals.digestOfNames() : undefined;
  }

  /** What `folded` would give but for the names, from the `order` of a sorter whose names had the same digest. */
  *foldedIn(order: Uint32Array): Generator<Omit<FoldedCase, 'name'>> {
    const { records } = this.arrivals;
    const [{ view }, starts] = [records.bytes, records.starts()];
    const plain: FoldedCase[] = [];
    for (let at = 0; at < order.length; at++) {
      const start = starts[order[at]!]!;
      const head = plainHeadAt(view, start);
      if (head === undefined) yield foldResults([resultAt(view, start)]);
      else yield (plain[head] ??= foldResults([resultAt(view, start)]));
    }
  }

  /** Each case once, by name. It uses up the sorter. `onDropped` hears of each result that repeats another file's. */
  *folded(onDropped?: (result: CaseResult) => void): Generator<FoldedCase> {
    const [merge, held] = [new Merge(), this.arrivals.sort(this.addSpill)];
    for (const spill of this.spills.splice(0)) merge.add(spill.results());
    merge.add(held.results());
    this.order = new Uint32Array(this.arrivals.count);
    for (let at = 0; merge.head; at++) {
      const results = takeNamesakes(merge);
      if (results.length > 1) this.order = undefined;
      else if (this.order) this.order[at] = results[0]!.position;
      if (results.length === 1 || areRetries(results)) {
        yield foldResults(results);
        continue;
      }
      const all = results.map(thaw);
      const kept = withoutAggregated(all);
      for (const result of all) if (result.aggregateLevel !== kept[0]!.aggregateLevel) onDropped?.(result);
      const { named, hasUnknownRepeat } = tellApart(kept);
      if (hasUnknownRepeat) this.unknownRepeat ??= kept[0]!.name;
      // Their new names come no earlier, and may be those of other results.
      const renamed = new Arrivals();
      for (const result of named) renamed.add(result);
      merge.add(renamed.sort().results());
    }
  }

  /** Names that may be known may need no sorting, so they wait. Any others would be compressed twice for nothing. */
  private endPart(): void {
    this.isLong = true;
    if (this.mayBeKnown(this.arrivals.digestOfNames()) && this.isUnsorted) this.arrivals.setPartAside();
    else this.addSpill(this.arrivals.sort(this.addSpill));
  }

  private readonly addSpill = (part: SortedPart) => this.spills.push(new Spill(part));
}

/** The first result, and all others of its name. */
function takeNamesakes(merge: Merge): HeldResult[] {
  const first = merge.take();
  const results = [first];
  let size = 0;
  while (merge.head?.name.equals(first.name)) {
    const { name, message = '', trace = '', originJson } = merge.head;
    size += name.length + message.length + trace.length + (originJson?.length ?? 0);
    refuseRepeats(name, results.push(merge.take()), size);
  }
  return results;
}

function areRetries(results: HeldResult[]): boolean {
  const { originJson: origin, aggregateLevel: level } = results[0]!;
  return results.every(
    ({ originJson, repeats, aggregateLevel }) =>
      !repeats &&
      aggregateLevel === level &&
      (originJson && origin ? originJson.equals(origin) : originJson === origin),
  );
}
