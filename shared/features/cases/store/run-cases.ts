import { firstIndexWhere } from '../../../model/lists';
import { readBlocks } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { CODES, CODES_PER_BLOCK, type CaseColumns, type CaseDetails, type DetailsColumn } from './columns';
import { excerptOf, extendExcerpt } from './excerpts';
import { NAME_INDEX, NAMES, type NameBlock, type Names } from './names';

/** Blocks fetched together: a few megabytes once unpacked. */
const BLOCKS_PER_READ = 16;
/** About 30 MB of names. A longer walk would push all else out of the cache, and then its own first blocks. */
const MAX_CACHED_BLOCKS = 128;
const NO_CACHE: EntityStore['cache'] = { get: () => undefined, set: () => {} };

/** Reads a run's cases by position, loading only the blocks that hold what is asked for. */
export class RunCases {
  constructor(
    private readonly entities: EntityStore,
    readonly columns: CaseColumns,
  ) {}

  async nameBlocks(): Promise<NameBlock[]> {
    const [index] = await readBlocks(this.entities, NAME_INDEX, [this.columns.names]);
    return index!;
  }

  /** The names of each block in turn, fetched a few blocks at a time. */
  async *readNames(blocks: readonly NameBlock[], isCached = true): AsyncGenerator<{ block: NameBlock; names: Names }> {
    const source = isCached ? this.entities : { ...this.entities, cache: NO_CACHE };
    for (let start = 0; start < blocks.length; start += BLOCKS_PER_READ) {
      const batch = blocks.slice(start, start + BLOCKS_PER_READ);
      const names = await readBlocks(
        source,
        NAMES,
        batch.map(({ id }) => id),
      );
      for (const [at, block] of batch.entries()) {
        await this.entities.pace();
        yield { block, names: names[at]! };
      }
    }
  }

  /** The codes of the positions from `from` up to `to`. See `case-code.ts`. */
  async codes(from = 0, to = this.columns.count): Promise<Uint8Array> {
    const first = Math.floor(from / CODES_PER_BLOCK);
    const ids = this.columns.codes.slice(first, Math.ceil(to / CODES_PER_BLOCK));
    const blocks = await readBlocks(this.entities, CODES, ids);
    const offset = first * CODES_PER_BLOCK;
    return (blocks.length === 1 ? blocks[0]! : Buffer.concat(blocks)).subarray(from - offset, to - offset);
  }

  async positionOf(name: string): Promise<number | undefined> {
    const index = await this.nameBlocks();
    const block = index[firstIndexWhere(index.length, (at) => index[at]!.first > name) - 1];
    if (!block) return undefined;
    const names = (await readBlocks(this.entities, NAMES, [block.id]))[0]!;
    const offset = firstIndexWhere(names.count, (at) => names.at(at) >= name);
    return offset < names.count && names.at(offset) === name ? block.from + offset : undefined;
  }

  /** Blocks are cached only if no more than `maxCachedBlocks` are read. A walk in batches should cache none. */
  async namesAt(positions: readonly number[], maxCachedBlocks = MAX_CACHED_BLOCKS): Promise<string[]> {
    const found = new Array<string | undefined>(positions.length);
    const wanted = groupByBlock(await this.nameBlocks(), positions);
    const isCached = wanted.size <= maxCachedBlocks;
    for (const [block, indexes] of wanted) {
      const excerpt = excerptOf(this.entities, block);
      if (indexes.every((at) => (found[at] = excerpt.get(positions[at]! - block.from)))) wanted.delete(block);
    }
    for await (const { block, names } of this.readNames([...wanted.keys()], isCached)) {
      const indexes = wanted.get(block)!;
      const offsets = indexes.map((at) => positions[at]! - block.from);
      // Copies, since each name would keep the text of its whole block in memory.
      const copies = structuredClone(offsets.map((offset) => names.at(offset)));
      indexes.forEach((at, each) => (found[at] = copies[each]));
      if (!isCached)
        extendExcerpt(this.entities, block, new Map(offsets.map((offset, each) => [offset, copies[each]!])));
    }
    return found as string[];
  }

  /** One entry for each position, with what the given columns hold for it. */
  async detailsAt(positions: readonly number[], columns: readonly DetailsColumn[]): Promise<CaseDetails[]> {
    const found = positions.map((): CaseDetails => ({}));
    const wanted = [...groupByBlock(this.columns.details, positions)];
    for (let start = 0; start < wanted.length; start += BLOCKS_PER_READ) {
      const batch = wanted.slice(start, start + BLOCKS_PER_READ);
      const ids = batch.map(([{ id }]) => id);
      for (const values of await Promise.all(columns.map((column) => readBlocks(this.entities, column, ids)))) {
        batch.forEach(([{ from }, indexes], block) => {
          for (const at of indexes) Object.assign(found[at]!, values[block]!.at(positions[at]! - from));
        });
      }
    }
    return found;
  }
}

/** For each block that holds any of `positions`, their indexes in that list. */
function groupByBlock<Block extends { from: number; count: number }>(
  blocks: readonly Block[],
  positions: readonly number[],
): Map<Block, number[]> {
  const groups = new Map<Block, number[]>();
  positions.forEach((position, at) => {
    const block = blocks[firstIndexWhere(blocks.length, (index) => blocks[index]!.from > position) - 1];
    if (!block || position >= block.from + block.count) return;
    if (!groups.has(block)) groups.set(block, []);
    groups.get(block)!.push(at);
  });
  return groups;
}
