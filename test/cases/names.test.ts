import fc from 'fast-check';
import { Names, NamesWriter } from '../../shared/features/cases/store/names';
import { hasWords, searchWords } from '../../shared/model/search';

function blockOf(names) {
  const written = [];
  const writer = new NamesWriter({ add: (_, sections) => written.push(sections) });
  for (const name of names) writer.addName(name);
  writer.end();
  return new Names(names.length > 0 ? written[0] : [Buffer.of(), Buffer.of()]);
}

it('counts the names that two blocks share, even where different names spell the same text', () => {
  const list = fc.array(fc.constantFrom('', 'a', 'a', 'a', 'aa', 'b'), { maxLength: 30 });
  const property = fc.property(list, list, list, list, list, (lead, otherLead, common, tail, otherTail) => {
    const [ours, theirs] = [common.concat(tail), common.concat(otherTail)];
    const firstUnequal = [...ours, undefined].findIndex((name, at) => name === undefined || name !== theirs[at]);
    const [left, right] = [lead.concat(ours), otherLead.concat(theirs)].map(blockOf);
    expect(left.countShared(lead.length, right, otherLead.length)).toBe(firstUnequal);
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

it('finds in the bytes of a block the words that its text has', () => {
  const textOf = (...letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 5 });
  const name = fc.oneof({ arbitrary: textOf('a', 'A', 'b', 'K', '#'), weight: 20 }, textOf('a', 'É'));
  const outcomes = new Set();
  const property = fc.property(fc.array(name), textOf('a', 'B', 'k', '#', 'é', ' '), (names, search) => {
    const [block, words] = [blockOf(names), searchWords(search)];
    outcomes.add(block.hasWords(words));
    expect(block.hasWords(words)).toBe(hasWords(words)(names.join('')));
    expect(names.map((_, at) => block.at(at))).toEqual(names);
  });
  fc.assert(property, { seed: 3, numRuns: 2000 });
  expect(outcomes.size).toBe(2);
});
