// The failures of a large module lie a few to a block, and one step after another asks for their names and positions.
// So where the blocks are too many to cache, the names that were picked from each are cached instead.
import type { EntityStore } from '../../../storage/entity-store';
import type { NameBlock } from './names';

/** Some of a block's names, by their offset in it. */
export type Excerpt = ReadonlyMap<number, string>;

/** A few builds' worth of scattered failures. A block has thousands of names. */
const MAX_NAMES = 64;
const BYTES_BESIDE_NAME = 100;
const NONE: Excerpt = new Map();

export function excerptOf({ cache }: EntityStore, { id }: NameBlock): Excerpt {
  return (cache.get(`excerpt${id}`) as Excerpt | undefined) ?? NONE;
}

/** The names that came first give way. Each is copied, since a name may be a slice that holds on to a far longer text. */
export function extendExcerpt(entities: EntityStore, block: NameBlock, picked: Excerpt): void {
  if (picked.size > MAX_NAMES) return;
  const older = [...excerptOf(entities, block)].filter(([offset]) => !picked.has(offset));
  const kept = [...older, ...picked].slice(-MAX_NAMES);
  const size = kept.reduce((sum, [, name]) => sum + name.length + BYTES_BESIDE_NAME, BYTES_BESIDE_NAME);
  entities.cache.set(`excerpt${block.id}`, new Map(structuredClone(kept)), { size });
}
