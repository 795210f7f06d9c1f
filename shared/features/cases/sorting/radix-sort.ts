import { RANKS } from '../../../model/bytes';
import { nameAt } from './records';

/** Fewer records than this are sorted by insertion. */
const MIN_DISTRIBUTED = 12;

/** Records whose names are equal in their first `depth` bytes. */
interface Range {
  from: number;
  to: number;
  depth: number;
}

/**
 * Sorts the starts of records by name, in place, and keeps equal names in their order. Names share long beginnings,
 * which a sort by comparison would read again at every step.
 */
export function sortByName(view: DataView, starts: Uint32Array): Uint32Array {
  new RadixSort(view, starts).run();
  return starts;
}

/** Each loop has a method of its own. V8 compiles a long loop before it has seen what follows, and then keeps undoing that. */
class RadixSort {
  private readonly unsorted: Range[];
  private readonly ranks: Uint8Array;
  private readonly spare: Uint32Array;
  /** By rank: first how many records have it, then where the next of them goes. */
  private readonly places = new Uint32Array(RANKS);
  private lowestRank = 0;
  private highestRank = 0;

  constructor(
    private readonly view: DataView,
    private readonly starts: Uint32Array,
  ) {
    this.unsorted = [{ from: 0, to: starts.length, depth: 0 }];
    this.ranks = new Uint8Array(starts.length);
    this.spare = new Uint32Array(starts.length);
  }

  run(): void {
    for (let range; (range = this.unsorted.pop());) {
      if (range.to - range.from < MIN_DISTRIBUTED) this.insertEach(range);
      else this.distribute(range);
    }
  }

  private distribute(range: Range): void {
    this.skipShared(range);
    this.countRanks(range);
    this.divide(range);
    this.moveToPlaces(range);
    this.starts.set(this.spare.subarray(range.from, range.to), range.from);
    this.places.fill(0);
  }

  private skipShared(range: Range): void {
    const { view, starts } = this;
    const { from, to, depth } = range;
    const first = nameAt(view, starts[from]!);
    range.depth = first.length;
    for (let at = from + 1; at < to && range.depth > depth; at++) {
      range.depth = first.sharedLength(nameAt(view, starts[at]!), depth, range.depth);
    }
  }

  private countRanks({ from, to, depth }: Range): void {
    const { view, starts, ranks, places } = this;
    this.lowestRank = RANKS;
    this.highestRank = 0;
    for (let at = from; at < to; at++) {
      const rank = (ranks[at] = nameAt(view, starts[at]!).rankAt(depth));
      if (places[rank]!++ > 0) continue;
      this.lowestRank = Math.min(this.lowestRank, rank);
      this.highestRank = Math.max(this.highestRank, rank);
    }
  }

  private divide({ from, depth }: Range): void {
    const { places } = this;
    for (let rank = this.lowestRank, place = from; rank <= this.highestRank; rank++) {
      const count = places[rank]!;
      // Names that end here are equal.
      if (count > 1 && rank > 0) this.unsorted.push({ from: place, to: place + count, depth: depth + 1 });
      places[rank] = place;
      place += count;
    }
  }

  private moveToPlaces({ from, to }: Range): void {
    const { starts, ranks, places, spare } = this;
    for (let at = from; at < to; at++) spare[places[ranks[at]!]!++] = starts[at]!;
  }

  private insertEach({ from, to, depth }: Range): void {
    const { view, starts } = this;
    for (let next = from + 1; next < to; next++) {
      const start = starts[next]!;
      const name = nameAt(view, start);
      let at = next;
      for (; at > from && name.compare(nameAt(view, starts[at - 1]!), depth) < 0; at--) starts[at] = starts[at - 1]!;
      starts[at] = start;
    }
  }
}
