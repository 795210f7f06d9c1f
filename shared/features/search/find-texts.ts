import type { SearchHit } from '../../model/api/search';
import { compareText, inBatches } from '../../model/lists';
import { hasWords } from '../../model/search';
import { type EntityStore, withOwnCache } from '../../storage/entity-store';
import { wordsWithin } from './rules/matching';
import { mayHoldWords } from './rules/trigrams';
import type { IndexedModule, TextKind } from './store';
import { BLOCKS_PER_READ, readTexts } from './texts';

/** Once it has a hit, a page looks through no more than about this. Without one it goes on, so "none" is never a guess. */
const CHARACTERS_PER_PAGE = 3_000_000;
/** More than a block has texts. A position is the number of a block times this, plus the number of a text. */
const POSITIONS_PER_BLOCK = 2 ** 24;

export interface Wanted {
  words: readonly string[];
  from: number;
  limit: number;
}

export interface Found {
  hits: SearchHit[];
  /** The position to go on from, if there may be more. */
  next?: number;
}

/** Modules with few blocks come first, so that one such as dEQP does not bury the rest. */
function blocksThatMayMatch(modules: readonly IndexedModule[], words: readonly string[]) {
  const mayHoldAll = mayHoldWords(words);
  return modules
    .map(({ module, blocks }) => {
      const own = wordsWithin(module, words);
      const mayHold = own === words ? mayHoldAll : mayHoldWords(own);
      return { module, words: own, size: blocks.length, blocks: blocks.filter(({ filter }) => mayHold(filter)) };
    })
    .filter(({ blocks }) => blocks.length > 0)
    .sort((left, right) => left.size - right.size || compareText(left.module, right.module))
    .flatMap(({ module, words, blocks }) => blocks.map(({ id }) => ({ id, module, words })))
    .map((block, number) => ({ ...block, start: number * POSITIONS_PER_BLOCK }));
}

/** A case is on a page once, however many variants have it. */
export async function findTexts(
  entities: EntityStore,
  kind: TextKind,
  modules: readonly IndexedModule[],
  { words, from, limit }: Wanted,
): Promise<Found> {
  const found = new Map<string, SearchHit>();
  const answer = (next?: number) => ({ hits: [...found.values()], next });
  const candidates = blocksThatMayMatch(modules, words).slice(Math.floor(from / POSITIONS_PER_BLOCK));
  let characters = 0;
  for (const batch of inBatches(candidates, BLOCKS_PER_READ)) {
    const isLong = characters > CHARACTERS_PER_PAGE;
    if (isLong && found.size > 0) return answer(batch[0]!.start);
    const ids = batch.map(({ id }) => id);
    const blocks = await readTexts(isLong ? withOwnCache(entities) : entities, kind, ids);
    for (const [number, { module, words, start }] of batch.entries()) {
      await entities.pace();
      const block = blocks[number]!;
      characters += block.length;
      if (!block.hasWords(words)) continue;
      const isMatch = hasWords(words);
      for (let at = Math.max(from - start, 0); at < block.count; at++) {
        if (!isMatch(block.textAt(at))) continue;
        const hit = { kind, module, ...block.hitAt(at) };
        const key = JSON.stringify([module, hit.name]);
        if (found.has(key)) continue;
        if (found.size === limit) return answer(start + at);
        found.set(key, hit);
      }
    }
  }
  return answer();
}
