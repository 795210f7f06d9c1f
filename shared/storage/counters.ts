// Counts of rare events. They are stored, because the thread or function that answers for the metrics sees few of them.
import { randomInt } from 'node:crypto';
import type { Entities, Key } from '../platform/entities';
import type { Services } from '../platform/services';

const NAMES = ['contentionRetries', 'uploadsRejected', 'uploadsSetAside'] as const;
export type Counts = Record<(typeof NAMES)[number], number>;

/** Several, so that counting contention does not cause more of it. */
const SHARDS: Key[] = ['0', '1', '2', '3'].map((name) => ['Counters', name]);

const unsaved = new WeakMap<Entities, Partial<Counts>>();

function sum(parts: (Partial<Counts> | undefined)[]): Counts {
  const totalOf = (name: keyof Counts) => parts.reduce((total, part) => total + (part?.[name] ?? 0), 0);
  return Object.fromEntries(NAMES.map((name) => [name, totalOf(name)])) as Counts;
}

export function count(entities: Entities, name: keyof Counts): void {
  unsaved.set(entities, sum([unsaved.get(entities), { [name]: 1 }]));
}

/** Makes no call if nothing was counted. Never throws: what it cannot save waits for the next time. */
export async function saveCounts({ entities, log }: Pick<Services, 'entities' | 'log'>): Promise<void> {
  const counts = unsaved.get(entities);
  if (!counts) return;
  unsaved.delete(entities);
  const key = SHARDS[randomInt(SHARDS.length)]!;
  try {
    await entities.transact(async (transaction) => {
      const [shard] = await transaction.get<Counts>([key]);
      transaction.put([{ key, document: sum([shard?.document, counts]) }]);
    });
  } catch (err) {
    log.debug({ err }, 'counts not saved');
    unsaved.set(entities, sum([unsaved.get(entities), counts]));
  }
}

export async function readCounts(entities: Entities): Promise<Counts> {
  return sum((await entities.get<Counts>(SHARDS)).map((shard) => shard?.document));
}
