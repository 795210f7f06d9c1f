import { ByteRange, RANKS } from '../../../model/bytes';

/** Names one after another. `bounds` has the start of each, and then the end of the last. */
export interface NameColumn {
  text: DataView;
  bounds: Uint32Array;
}

export function nameIn({ text, bounds }: NameColumn, index: number): ByteRange {
  return new ByteRange(text, bounds[index]!, bounds[index + 1]! - bounds[index]!);
}

/** Fewer names than this are sorted by insertion. */
const MIN_DISTRIBUTED = 12;

/** Names that are equal in their first `depth` bytes. */
interface Range {
  from: number;
  to: number;
  depth: number;
}

/**
 * The indexes of the names in their order, in which equal names keep theirs. Names share long beginnings, which a sort
 * by comparison would read again at every step.
 */
export function sortByName(names: NameColumn): Uint32Array {
  const order = new Uint32Array(names.bounds.length - 1);
  for (let at = 0; at < order.length; at++) order[at] = at;
  new RadixSort(names, order).run();
  return order;
}

/** Each loop has a method of its own. V8 compiles a long loop before it has seen what follows, and then keeps undoing that. */
class RadixSort {
  private readonly unsorted: Range[];
  private readonly ranks: Uint8Array;
  private readonly spare: Uint32Array;
  /** By rank: first how many names have it, then where the next of them goes. */
  private readonly places = new Uint32Array(RANKS);
  private lowestRank = 0;
  private highestRank = 0;

  constructor(
    private readonly names: NameColumn,
    private readonly order: Uint32Array,
  ) {
    this.unsorted = [{ from: 0, to: order.length, depth: 0 }];
    this.ranks = new Uint8Array(order.length);
    this.spare = new Uint32Array(order.length);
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
    this.order.set(this.spare.subarray(range.from, range.to), range.from);
    this.places.fill(0);
  }

  private skipShared(range: Range): void {
    const { names, order } = this;
    const { from, to, depth } = range;
    const first = nameIn(names, order[from]!);
    range.depth = first.length;
    for (let at = from + 1; at < to && range.depth > depth; at++) {
      range.depth = first.sharedLength(nameIn(names, order[at]!), depth, range.depth);
    }
  }

  private countRanks({ from, to, depth }: Range): void {
    const { names, order, ranks, places } = this;
    this.lowestRank = RANKS;
    this.highestRank = 0;
    for (let at = from; at < to; at++) {
      const rank = (ranks[at] = nameIn(names, order[at]!).rankAt(depth));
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
    const { order, ranks, places, spare } = this;
    for (let at = from; at < to; at++) spare[places[ranks[at]!]!++] = order[at]!;
  }

  private insertEach({ from, to, depth }: Range): void {
    const { names, order } = this;
    for (let next = from + 1; next < to; next++) {
      const index = order[next]!;
      const name = nameIn(names, index);
      let at = next;
      for (; at > from && name.compare(nameIn(names, order[at - 1]!), depth) < 0; at--) order[at] = order[at - 1]!;
      order[at] = index;
    }
  }
}
