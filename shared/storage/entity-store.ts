import { LRUCache } from 'lru-cache';
import type { Entities } from '../platform/entities';
import type { Pace } from './pacing';

const CACHED_BYTES = 80_000_000;

/** The entities, with a cache of what has been decoded or derived from them. */
export interface EntityStore extends Entities {
  /** Each key is made of immutable content, such as the IDs of blocks, so no entry is ever stale. */
  cache: { get(key: string): object | undefined; set(key: string, value: object, options: { size: number }): void };
  pace: Pace;
}

function newCache(): LRUCache<string, object> {
  return new LRUCache({ maxSize: CACHED_BYTES });
}

let cacheOfProcess: LRUCache<string, object> | undefined;
let shares = 0;

/** No share sees another's entries, and all are bounded together, however many projects the process serves. */
export function newCacheShare(): EntityStore['cache'] {
  const [cache, prefix] = [(cacheOfProcess ??= newCache()), `${shares++}:`];
  return {
    get: (key) => cache.get(prefix + key),
    set: (key, value, options) => cache.set(prefix + key, value, options),
  };
}

/**
 * The same entities with a cache that goes when they do. A walk over a large module reads each block once, and in the
 * shared cache those blocks would push out useful ones, and live long enough to swell the heap.
 */
export function withOwnCache(entities: EntityStore): EntityStore {
  return { ...entities, cache: newCache() };
}

/** What `derive` answers is shared with later callers, and must not be changed. `key` begins with its kind of value. */
export async function cached<Value extends object>(
  { cache }: EntityStore,
  key: string,
  bytesOf: (value: Value) => number,
  derive: () => Promise<Value>,
): Promise<Value> {
  const known = cache.get(key);
  if (known) return known as Value;
  const value = await derive();
  cache.set(key, value, { size: bytesOf(value) });
  return value;
}
