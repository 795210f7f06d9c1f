import { foldCase, hasWords } from '../../../model/search';

/** Those whose name holds all of `words`. A name that is just what was typed comes first; the rest keep their order. */
export function matching<Item extends { name: string }>(items: readonly Item[], words: readonly string[]): Item[] {
  const isMatch = hasWords(words);
  const isExact = ({ name }: Item) => Number(foldCase(name) === words.join(' '));
  return items.filter(({ name }) => isMatch(name)).sort((left, right) => isExact(right) - isExact(left));
}

/**
 * The words that a module's case or failure must hold. In `camera zoom`, the first may name the module. If its name
 * holds them all, none is let off, since each of its cases would be a hit.
 */
export function wordsWithin(module: string, words: readonly string[]): readonly string[] {
  const name = foldCase(module);
  const rest = words.filter((word) => !name.includes(word));
  return rest.length > 0 && rest.length < words.length ? rest : words;
}
