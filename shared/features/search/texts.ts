// What the index points to: blocks of the names of cases, and pages of breakages.
import type { SearchHit } from '../../model/api/search';
import { hasWords } from '../../model/search';
import type { EntityStore } from '../../storage/entity-store';
import { readPages } from '../breakages';
import { readNameBlocks } from '../cases';
import type { TextKind } from './store';

export interface TextBlock {
  /** All of its texts, run together. */
  text(): string;
  /** The length of that, and whether it holds all of `words`. Both may be had for less than the text itself. */
  length: number;
  hasWords(words: readonly string[]): boolean;
  count: number;
  textAt(at: number): string;
  hitAt(at: number): Pick<SearchHit, 'name' | 'message'>;
}

/** A few megabytes, if all of them are full blocks of names. */
export const BLOCKS_PER_READ = 16;

export async function readTexts(entities: EntityStore, kind: TextKind, ids: readonly string[]): Promise<TextBlock[]> {
  if (kind === 'case') {
    return (await readNameBlocks(entities, ids)).map((names) => ({
      text: () => names.text,
      length: names.length,
      hasWords: (words) => names.hasWords(words),
      count: names.count,
      textAt: (at) => names.at(at),
      hitAt: (at) => ({ name: names.at(at) }),
    }));
  }
  return (await readPages(entities, ids)).map((entries) => {
    const text = entries.map(({ message }) => message).join('\n');
    return {
      text: () => text,
      length: text.length,
      hasWords: (words) => hasWords(words)(text),
      count: entries.length,
      textAt: (at) => entries[at]!.message ?? '',
      hitAt: (at) => ({ name: entries[at]!.name, message: entries[at]!.message }),
    };
  });
}
