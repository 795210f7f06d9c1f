// Walking a large module reads each block once. In the shared cache those blocks would only push out useful ones, and
// live long enough to swell the heap.
import type { Entities } from '../platform/entities';

/** The same entities with a cache of blocks of their own, which goes when they do. */
export function withOwnCache(entities: Entities): Entities {
  return new Proxy(entities, { get: (target, method: keyof Entities) => target[method].bind(target) });
}

/** The names of this many cases are a few megabytes. */
const CASES_PER_STRETCH = 64 * 1024;

/** Reads a value for each of some positions, in rising order, holding only one stretch's blocks at a time. */
export async function readByStretch<Value>(
  entities: Entities,
  positions: readonly number[],
  read: (entities: Entities, positions: number[]) => Promise<Value[]>,
): Promise<Value[]> {
  const values: Value[] = [];
  while (values.length < positions.length) {
    const rest = positions.slice(values.length);
    const stretch = rest.filter((position) => position < rest[0]! + CASES_PER_STRETCH);
    values.push(...(await read(withOwnCache(entities), stretch)));
  }
  return values;
}
