import { type EntityStore, withOwnCache } from './entity-store';

/** The names of this many cases are a few megabytes. */
const CASES_PER_STRETCH = 64 * 1024;

/** Reads a value for each of some positions, in rising order, holding only one stretch's blocks at a time. */
export async function readByStretch<Value>(
  entities: EntityStore,
  positions: readonly number[],
  read: (entities: EntityStore, positions: number[]) => Promise<Value[]>,
): Promise<Value[]> {
  const values: Value[] = [];
  while (values.length < positions.length) {
    const rest = positions.slice(values.length);
    const stretch = rest.filter((position) => position < rest[0]! + CASES_PER_STRETCH);
    values.push(...(await read(withOwnCache(entities), stretch)));
  }
  return values;
}
