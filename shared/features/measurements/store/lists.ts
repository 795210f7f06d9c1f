import { readBlocks, type BlockDecoder, type BlockWriter } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { jsonSection, parseSection } from '../../../storage/sections';

const LIST: BlockDecoder<unknown[]> = {
  kind: 'Block',
  name: 'measurement list',
  sections: [0],
  decode: ([list]) => parseSection(list!),
};

/** An empty list takes no block. */
export function addList(blocks: BlockWriter, list: readonly unknown[]): string | undefined {
  return list.length > 0 ? blocks.add('Block', [jsonSection(list)]) : undefined;
}

/** The lists are shared with other readers, so they must not be changed. */
export async function readLists<Item>(
  entities: EntityStore,
  ids: readonly (string | undefined)[],
): Promise<(readonly Item[])[]> {
  const stored = ids.filter((id) => id !== undefined);
  const lists = (await readBlocks(entities, LIST, stored)).values();
  return ids.map((id) => (id === undefined ? [] : (lists.next().value as Item[])));
}

export async function readList<Item>(entities: EntityStore, id: string | undefined): Promise<readonly Item[]> {
  return (await readLists<Item>(entities, [id]))[0]!;
}

/** Derives once from a list for as long as the cache of blocks holds it, so that a read need not sort all history. */
export function perList<Item, Answer>(derive: (list: readonly Item[]) => Answer): (list: readonly Item[]) => Answer {
  const answers = new WeakMap<object, Answer>();
  return (list) => {
    if (!answers.has(list)) answers.set(list, derive(list));
    return answers.get(list)!;
  };
}
