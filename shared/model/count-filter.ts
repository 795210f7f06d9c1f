/** A count, a comparison such as `>=3`, or a range such as `1..5`. */
export const COUNT_FILTER = /^(([<>]=?|=)?\d{1,15}|\d{1,15}\.\.\d{1,15})$/;

/** The counts, inclusive, that a filter lets through. */
export function countRangeOf(filter: string): { min: number; max: number } {
  const [count, last = count] = filter.match(/\d+/g)!.map(Number) as [number, number?];
  const strictness = filter.includes('=') ? 0 : 1;
  if (filter.startsWith('<')) return { min: 0, max: count - strictness };
  if (filter.startsWith('>')) return { min: count + strictness, max: Infinity };
  return { min: Math.min(count, last), max: Math.max(count, last) };
}
