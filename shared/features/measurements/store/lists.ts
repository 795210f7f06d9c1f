import { readBlocks, type BlockDecoder, type BlockWriter } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { jsonSection, parseSection } from '../../../storage/sections';

/** An empty list takes no block. */
export function addList(blocks: BlockWriter, list: readonly unknown[]): string | undefined {
  return list.length > 0 ? blocks.add('Block', [jsonSection(list)]) : undefined;
}

/**
 * Reads lists in one lookup, each as `derive` makes it. The cache of blocks keeps the answers under `name`, so a read
 * need not sort all history again. They are shared with other readers, and must not be changed.
 */
export function listReader<Item, Value extends object>(name: string, derive: (list: Item[]) => Value) {
  const decoder: BlockDecoder<Value> = {
    kind: 'Block',
    name,
    sections: [0],
    decode: ([list]) => derive(parseSection(list!)),
  };
  return async (entities: EntityStore, ids: readonly (string | undefined)[]): Promise<Value[]> => {
    const stored = ids.filter((id) => id !== undefined);
    const values = (await readBlocks(entities, decoder, stored)).values();
    return ids.map((id) => (id === undefined ? derive([]) : values.next().value!));
  };
}

const readPlain = listReader('measurement list', (list) => list);

export function readLists<Item>(entities: EntityStore, ids: readonly (string | undefined)[]) {
  return readPlain(entities, ids) as Promise<(readonly Item[])[]>;
}

export async function readList<Item>(entities: EntityStore, id: string | undefined): Promise<readonly Item[]> {
  return (await readLists<Item>(entities, [id]))[0]!;
}

export function numbersSection(numbers: ArrayLike<number>): Buffer {
  return Buffer.from(Float64Array.from(numbers).buffer);
}

/** Copies, since a section need not start on a multiple of 8. */
export function parseNumbers(section: Buffer): Float64Array {
  return new Float64Array(new Uint8Array(section).buffer);
}
