// A Bloom filter of the stretches of up to three characters in a text. It can tell that a word is not in the text.
import { foldCase } from '../../../model/search';

/** With these, one in sixty of the trigrams that a text lacks passes for present. */
const BITS_PER_GRAM = 10;
const MULTIPLIERS = [0x9e3779b1, 0x85ebca6b, 0xc2b2ae35];
/** A character counts by its low bits, which tell all of ASCII apart. */
const CHARACTER_BITS = 7;
const CHARACTER_MASK = 2 ** CHARACTER_BITS - 1;
const PAIR_MASK = 2 ** (2 * CHARACTER_BITS) - 1;

function nextGram(gram: number, character: number): number {
  return ((gram & PAIR_MASK) << CHARACTER_BITS) | (character & CHARACTER_MASK);
}

function bitOf(gram: number, multiplier: number, filter: Uint8Array): number {
  const mixed = Math.imul(gram + 1, multiplier);
  return (Math.imul(mixed ^ (mixed >>> 15), multiplier) >>> 1) % (filter.length * 8);
}

/** Gives a function that makes filters. Its table has 2 MB, so use one for many texts. */
export function filterMaker(): (text: string) => Uint8Array {
  const isSeen = new Uint8Array(2 ** (3 * CHARACTER_BITS));
  return (text) => {
    const folded = foldCase(text);
    const grams = new Set<number>();
    for (let at = 0, gram = 0; at < folded.length; at++) {
      gram = nextGram(gram, folded.charCodeAt(at));
      if (isSeen[gram]) continue;
      isSeen[gram] = 1;
      for (const each of [gram, gram & PAIR_MASK, gram & CHARACTER_MASK]) grams.add(each);
    }
    const filter = new Uint8Array(Math.ceil((grams.size * BITS_PER_GRAM + 1) / 8));
    for (const gram of grams) {
      isSeen[gram] = 0;
      for (const multiplier of MULTIPLIERS) {
        const bit = bitOf(gram, multiplier, filter);
        filter[bit >>> 3]! |= 1 << (bit & 7);
      }
    }
    return filter;
  };
}

/** Tests whether a filter's text may hold all of `words`, which come from `searchWords`. */
export function mayHoldWords(words: readonly string[]): (filter: Uint8Array) => boolean {
  const grams: number[] = [];
  for (const word of words) {
    for (let at = 0, gram = 0; at < word.length; at++) grams.push((gram = nextGram(gram, word.charCodeAt(at))));
  }
  return (filter) =>
    grams.every((gram) =>
      MULTIPLIERS.every((multiplier) => {
        const bit = bitOf(gram, multiplier, filter);
        return filter[bit >>> 3]! & (1 << (bit & 7));
      }),
    );
}
