/** Cuts a list into stretches whose sizes add up to at most `limit`. An item that is larger stands alone. */
export function chunked<Item>(items: readonly Item[], limit: number, sizeOf = (_item: Item) => 1): Item[][] {
  const chunks: Item[][] = [];
  let filled = Infinity;
  for (const item of items) {
    const size = sizeOf(item);
    if (filled + size > limit) {
      chunks.push([]);
      filled = 0;
    }
    chunks.at(-1)!.push(item);
    filled += size;
  }
  return chunks;
}

export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}
