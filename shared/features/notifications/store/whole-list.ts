// A notification lists its first items. A list that has more is also kept whole, in blocks, for exports.
import { MAX_LISTED } from '../../../model/notification';
import { readBlocks, type BlockDecoder, type BlockWriter } from '../../../storage/blocks';
import { withOwnCache, type EntityStore } from '../../../storage/entity-store';
import { jsonSection, parseSection } from '../../../storage/sections';

/** A block is one page of the API, so it must fit in an answer even with the longest names. */
const ITEMS_PER_BLOCK = 500;

const ITEMS: BlockDecoder<unknown[]> = {
  kind: 'Block',
  name: 'notified items',
  sections: [0],
  decode: ([json]) => parseSection(json!),
};

/** Takes any number of items, and holds only a block's worth in memory. */
export class WholeList<Item> {
  readonly listed: Item[] = [];
  total = 0;
  private readonly ids: string[] = [];
  private unwritten: Item[] = [];

  constructor(private readonly blocks: BlockWriter) {}

  add(item: Item): void {
    if (this.total++ < MAX_LISTED) this.listed.push(item);
    if (this.unwritten.push(item) === ITEMS_PER_BLOCK) this.write();
  }

  /** The IDs of its blocks. It has none if all its items are listed. */
  finish(): string[] {
    if (this.total > MAX_LISTED && this.unwritten.length > 0) this.write();
    return this.ids;
  }

  private write(): void {
    this.ids.push(this.blocks.add('Block', [jsonSection(this.unwritten)]));
    this.unwritten = [];
  }
}

export function addWholeList(blocks: BlockWriter, items: readonly unknown[]): string[] {
  const list = new WholeList(blocks);
  for (const item of items) list.add(item);
  return list.finish();
}

export async function readItems<Item>(entities: EntityStore, ids: readonly string[]): Promise<Item[]> {
  return (await readBlocks(withOwnCache(entities), ITEMS, ids)).flat() as Item[];
}
