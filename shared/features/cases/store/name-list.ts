// Sorted lists of names, such as a run's or a variant's, each known by the ID of its index.
import { firstIndexWhere } from '../../../model/lists';
import { readBlocks } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { excerptOf, extendExcerpt } from './excerpts';
import { NAMES, type NameBlock, type Names } from './names';
import { RunCases } from './run-cases';

/** A few blocks are worth caching, and a long walk is not. */
const MAX_CACHED_BLOCKS = 8;

/** Reads a list that belongs to no run, and so has no other column. */
export function nameList(entities: EntityStore, names: string): RunCases {
  return new RunCases(entities, { names, count: 0, codes: [], details: [] });
}

/** In one lookup, whichever lists they belong to. */
export function readNameBlocks(entities: EntityStore, ids: readonly string[]): Promise<Names[]> {
  return readBlocks(entities, NAMES, ids);
}

/** The position of each name in a list, or -1. */
export async function positionsOf(entities: EntityStore, list: string, names: readonly string[]): Promise<Int32Array> {
  return (await search(entities, list, names)).map((found) => Math.max(found, -1));
}

/** For each prefix, the positions of the names that begin with it. `to` is exclusive. */
export async function rangesOf(entities: EntityStore, list: string, prefixes: readonly string[]) {
  const bounds = prefixes.flatMap((prefix) => [prefix, `${prefix}\uffff`]);
  const places = (await search(entities, list, bounds)).map((found) => (found < 0 ? ~found : found));
  return prefixes.map((_, at) => ({ from: places[2 * at]!, to: places[2 * at + 1]! }));
}

/** The position of each name, or the complement of the one that it would have. Each block that is needed is read once. */
async function search(entities: EntityStore, list: string, names: readonly string[]): Promise<Int32Array> {
  const positions = new Int32Array(names.length).fill(~0);
  if (names.length === 0) return positions;
  const index = await nameList(entities, list).nameBlocks();
  const wanted = new Map<NameBlock, number[]>();
  names.forEach((name, at) => {
    const block = index[firstIndexWhere(index.length, (each) => index[each]!.first > name) - 1];
    if (block && !wanted.has(block)) wanted.set(block, []);
    if (block) wanted.get(block)!.push(at);
  });
  for (const [block, indexes] of wanted) {
    const known = new Map([...excerptOf(entities, block)].map(([offset, name]) => [name, block.from + offset]));
    if (!indexes.every((at) => known.has(names[at]!))) continue;
    for (const at of indexes) positions[at] = known.get(names[at]!)!;
    wanted.delete(block);
  }
  const isCached = wanted.size <= MAX_CACHED_BLOCKS;
  for await (const { block, names: held } of nameList(entities, list).readNames([...wanted.keys()], isCached)) {
    const picked = new Map<number, string>();
    for (const at of wanted.get(block)!) {
      const offset = firstIndexWhere(held.count, (each) => held.at(each) >= names[at]!);
      const isHeld = offset < held.count && held.at(offset) === names[at];
      positions[at] = isHeld ? block.from + offset : ~(block.from + offset);
      if (isHeld) picked.set(offset, names[at]!);
    }
    if (!isCached) extendExcerpt(entities, block, picked);
  }
  return positions;
}
