/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Cuts a list into batches whose sizes add up to at most `limit`. An item that is larger stands alone. */
export function* inBatches<Item>(
  items: readonly Item[],
  limit: number,
  sizeOf = (_item: Item) => 1,
): Generator<Item[]> {
  for (let start = 0, end = 0; start < items.length; start = end) {
    let filled = sizeOf(items[end++]!);
    while (end < items.length && (filled += sizeOf(items[end]!)) <= limit) end++;
    yield items.slice(start, end);
  }
}

/** The first index below `length` at which `isPast` holds, or `length`. Once it holds, it must go on holding. */
export function firstIndexWhere(length: number, isPast: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The order in which cases are stored. */
export function compareText(left: string, right: string): number {
  if (left < right) return -1;
  return left === right ? 0 : 1;
}
