import { kindOf, MAX_INDEXED_BYTES, MAX_UNINDEXED_BYTES, type Entity, type IndexedValue } from './entities';

/** Refuses what Datastore would refuse or alter, so that it fails alike everywhere. `json` is the document's. */
export function checkEntity({ key, indexed = {}, bytes }: Entity, json: string | undefined): void {
  const refuse = (fault: string) => new RangeError(`A ${kindOf(key)} cannot be stored: ${fault}.`);
  const size = Buffer.byteLength(json ?? '') + (bytes?.length ?? 0);
  if (size > MAX_UNINDEXED_BYTES) throw refuse(`with ${size} bytes it is too large`);
  if (key.some((part) => part === '' || isTooLong(part))) throw refuse('a name in its key is empty or too long');
  for (const [name, values] of Object.entries(indexed)) {
    if (!(Array.isArray(values) ? values.every(isIndexable) : isIndexable(values))) {
      throw refuse(`its ${name} is too long to index, or a number that is not a safe integer`);
    }
  }
}

function isIndexable(value: IndexedValue): boolean {
  if (typeof value === 'string') return !isTooLong(value);
  return typeof value === 'boolean' || Number.isSafeInteger(value);
}

function isTooLong(text: string): boolean {
  // No character takes more than three bytes for each of its units, so most texts need no count.
  return text.length * 3 > MAX_INDEXED_BYTES && Buffer.byteLength(text) > MAX_INDEXED_BYTES;
}
