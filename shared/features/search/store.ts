// The index: for each module, a filter of each of its blocks of text. It is a few blocks, whatever the number of modules.
import { randomUUID } from 'node:crypto';
import type { Entity, EntityReader } from '../../platform/entities';
import { blockIdOf, readBlocks, type BlockDecoder, type BlockWriter } from '../../storage/blocks';
import type { EntityStore } from '../../storage/entity-store';
import { digestOf } from '../../storage/keys';
import { Kind } from '../../storage/kind';
import { jsonSection, parseSection } from '../../storage/sections';

/** Failures change with each build and names seldom do, so each has shards of its own. */
export type TextKind = 'case' | 'failure';

export interface IndexedModule {
  module: string;
  blocks: { id: string; filter: Uint8Array }[];
}

/** The IDs of the shards. Every module is in those of `case`, if need be with no blocks. */
export type SearchIndex = { version: string } & Record<TextKind, string[]>;

type StoredModule = [module: string, blocks: [id: string, filterBytes: number][]];

/** A change in one module writes this fraction of the index anew. */
const SHARDS = 8;

const INDEX = new Kind<void, SearchIndex>('SearchIndex', () => ['only']);

/** Two sections: the modules as JSON, and their filters one after another. */
const SHARD: BlockDecoder<IndexedModule[]> = {
  kind: 'Block',
  name: 'search-shard',
  sections: [0, 1],
  decode([json, filters]) {
    let end = 0;
    return parseSection<StoredModule[]>(json!).map(([module, blocks]) => ({
      module,
      blocks: blocks.map(([id, bytes]) => ({ id, filter: filters!.subarray(end, (end += bytes)) })),
    }));
  },
};

export async function getIndex(reader: EntityReader): Promise<SearchIndex> {
  return (await INDEX.get(reader)) ?? { version: '', case: [], failure: [] };
}

export function indexEntity(shards: Record<TextKind, string[]>): Entity {
  return INDEX.entity(undefined, { ...shards, version: randomUUID() });
}

export async function readShards(entities: EntityStore, ids: readonly string[]): Promise<IndexedModule[]> {
  return (await readBlocks(entities, SHARD, ids)).flat();
}

/** Answers with the IDs of the shards, and writes those that are not among `stored`. */
export function addShards(writer: BlockWriter, modules: readonly IndexedModule[], stored: readonly string[]): string[] {
  const shards = Array.from({ length: SHARDS }, (): IndexedModule[] => []);
  for (const each of modules) shards[parseInt(digestOf(each.module)[0]!, 16) % SHARDS]!.push(each);
  return shards
    .filter((shard) => shard.length > 0)
    .map((shard) => {
      const listed = shard.map(({ module, blocks }): StoredModule => [
        module,
        blocks.map(({ id, filter }) => [id, filter.length]),
      ]);
      const filters = Buffer.concat(shard.flatMap(({ blocks }) => blocks.map(({ filter }) => filter)));
      const sections = [jsonSection(listed), filters];
      const id = blockIdOf(sections);
      return stored.includes(id) ? id : writer.add('Block', sections);
    });
}
