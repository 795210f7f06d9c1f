import { firstIndexWhere } from '../../../model/lists';
import type { HeldResult } from './records';

interface Source {
  head: HeldResult;
  rest: Iterator<HeldResult, undefined>;
  rank: number;
}

const compareSources = (left: Source, right: Source) =>
  left.head.name.compare(right.head.name) || left.rank - right.rank;

/** Joins lists that are sorted by name. Of equal names, those of the list that was added first come first. */
export class Merge {
  /** The source of the next result is the last. Comparing names is the cost, and a heap would compare twice as often. */
  private readonly sources: Source[] = [];
  private nextRank = 0;

  get head(): HeldResult | undefined {
    return this.sources.at(-1)?.head;
  }

  add(rest: Iterator<HeldResult, undefined>): void {
    const head = rest.next().value;
    if (!head) return;
    this.sources.push({ head, rest, rank: this.nextRank++ });
    this.placeLast();
  }

  /** There must be a `head`. */
  take(): HeldResult {
    const source = this.sources.at(-1)!;
    const taken = source.head;
    const next = source.rest.next().value;
    if (next) {
      source.head = next;
      this.placeLast();
    } else this.sources.pop();
    return taken;
  }

  private placeLast(): void {
    const { sources } = this;
    const last = sources.length - 1;
    const source = sources[last]!;
    // A list often has the next result too.
    if (last === 0 || compareSources(source, sources[last - 1]!) < 0) return;
    const place = firstIndexWhere(last - 1, (at) => compareSources(source, sources[at]!) > 0);
    for (let at = last; at > place; at--) sources[at] = sources[at - 1]!;
    sources[place] = source;
  }
}
