import fc from 'fast-check';
import { Names, NamesWriter } from '../../shared/features/cases/store/names';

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
