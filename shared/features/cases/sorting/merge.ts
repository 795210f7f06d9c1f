import TinyQueue from 'tinyqueue';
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
  /** Kept out of the queue, since it often has the next result too. */
  private leader?: Source;
  private readonly others = new TinyQueue<Source>([], compareSources);
  private nextRank = 0;

  get head(): HeldResult | undefined {
    return this.leader?.head;
  }

  add(rest: Iterator<HeldResult, undefined>): void {
    const head = rest.next().value;
    if (!head) return;
    this.others.push({ head, rest, rank: this.nextRank++ });
    this.chooseLeader();
  }

  /** There must be a `head`. */
  take(): HeldResult {
    const leader = this.leader!;
    const taken = leader.head;
    const next = leader.rest.next().value;
    if (next) leader.head = next;
    else this.leader = undefined;
    this.chooseLeader();
    return taken;
  }

  private chooseLeader(): void {
    const { leader, others } = this;
    if (others.length === 0 || (leader && compareSources(leader, others.peek()!) < 0)) return;
    this.leader = others.pop();
    if (leader) others.push(leader);
  }
}
