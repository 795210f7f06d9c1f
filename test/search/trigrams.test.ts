import { filterMaker, mayHoldWords } from '../../shared/features/search/rules/trigrams';
import { foldCase } from '../../shared/model/search';
import { mix } from '../../testing/inputs/cases';

const textOf = (seed, length, letters) =>
  Array.from({ length }, (_, at) => letters[mix(seed, at) % letters.length]).join('');

it('never rules out a part of the text, whatever was filtered before it', () => {
  const filterOf = filterMaker();
  for (let seed = 0; seed < 100; seed++) {
    const text = textOf(seed, seed, [...'abAB#_. \0\u0080İΣς試😀']);
    const [filter, folded] = [filterOf(text), foldCase(text)];
    const parts = [1, 2, 3, 7].flatMap((length) => [...folded].map((_, at) => folded.slice(at, at + length)));
    expect([text, mayHoldWords(parts)(filter)]).toEqual([text, true]);
  }
});

it('rules out nearly all words that the text lacks', () => {
  const letters = 'abcdefghijklmnopqrstuvwxyz0123456789';
  const text = textOf(1, 3000, letters);
  const filter = filterMaker()(text);
  const absent = Array.from({ length: 3000 }, (_, at) => textOf(at + 2, 3, letters)).filter((w) => !text.includes(w));
  expect(absent.filter((word) => mayHoldWords([word])(filter)).length / absent.length).toBeLessThan(0.03);
  expect(mayHoldWords(['a'])(filterMaker()(''))).toBe(false);
});
