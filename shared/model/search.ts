/** Lower case that does not depend on a letter's neighbours, as that of Σ does. İ would become an i and a dot. */
export function foldCase(text: string): string {
  return text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');
}

/** Splits a search into lower-case words, keeping each "quoted phrase" as one. In a phrase, a quote is doubled. */
export function searchWords(search = ''): string[] {
  return [...foldCase(search).matchAll(/"((?:[^"]|"")+)"|(\S+)/g)].map(
    ([, phrase, word]) => phrase?.replaceAll('""', '"') ?? word!,
  );
}

/** Tests whether a text holds all of `words`, which come from `searchWords`. */
export function hasWords(words: readonly string[]): (text: string) => boolean {
  return (text) => {
    const lowerCase = foldCase(text);
    return words.every((word) => lowerCase.includes(word));
  };
}

const FOLDED_ASCII = Uint8Array.from({ length: 128 }, (_, code) => foldCase(String.fromCharCode(code)).charCodeAt(0));

/** As `hasWords`, for a long text in ASCII, of which it makes no copy. It is Horspool's search. */
export function asciiHasWords(words: readonly string[], text: Uint8Array): boolean {
  return words.every((word) => {
    const last = word.length - 1;
    // By the byte under the word's end: how far the word can move before it could match.
    const shifts = new Int32Array(FOLDED_ASCII.length).fill(word.length);
    for (let at = 0; at < last; at++) shifts[word.charCodeAt(at)] = last - at;
    for (let start = 0; start + last < text.length; start += shifts[FOLDED_ASCII[text[start + last]!]!]!) {
      let at = last;
      while (at >= 0 && FOLDED_ASCII[text[start + at]!] === word.charCodeAt(at)) at--;
      if (at < 0) return true;
    }
    return false;
  });
}
