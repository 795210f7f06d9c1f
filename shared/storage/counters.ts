// Counts of events that are rare, or one a job at most. They are stored, because the process or function that answers for the metrics sees few of them.
import { randomInt } from 'node:crypto';
import type { EntityReader, Key } from '../platform/entities';
import type { Ports } from '../platform/ports';

const NAMES = ['contentionRetries', 'uploadsRejected', 'uploadsSetAside', 'jobsWithWork'] as const;
type Counts = Record<(typeof NAMES)[number], number>;

/** Several, so that counting contention does not cause more of it. */
const SHARDS: Key[] = ['0', '1', '2', '3'].map((name) => ['Counters', name]);

function sum(parts: (Partial<Counts> | undefined)[]): Counts {
  const totalOf = (name: keyof Counts) => parts.reduce((total, part) => total + (part?.[name] ?? 0), 0);
  return Object.fromEntries(NAMES.map((name) => [name, totalOf(name)])) as Counts;
}

export class Counters {
  private unsaved: Counts | undefined;

  /** The ports as they are, without retries: no work should wait for its counts. */
  constructor(private readonly ports: Pick<Ports, 'entities' | 'log'>) {}

  add(name: keyof Counts): void {
    this.unsaved = sum([this.unsaved, { [name]: 1 }]);
  }

  /** Makes no call if nothing was counted. Never throws: what it cannot save waits for the next time. */
  async save(): Promise<void> {
    const counts = this.unsaved;
    if (!counts) return;
    this.unsaved = undefined;
    const key = SHARDS[randomInt(SHARDS.length)]!;
    try {
      await this.ports.entities.transact(async (transaction) => {
        const [shard] = await transaction.get<Counts>([key]);
        transaction.put([{ key, document: sum([shard?.document, counts]) }]);
      });
    } catch (err) {
      this.ports.log.debug({ err }, 'counts not saved');
      this.unsaved = sum([this.unsaved, counts]);
    }
  }
}

export async function readCounts(reader: EntityReader): Promise<Counts> {
  return sum((await reader.get<Counts>(SHARDS)).map((shard) => shard?.document));
}
