// Names that a process has packed before are not sorted again, which must change nothing that is stored.
import { jest } from '@jest/globals';
import fc from 'fast-check';
import { CaseSorter, newSorter, packResults, RunCases } from '../../shared/features/cases';
import { Result } from '../../shared/model/cases';
import { BlockWriter } from '../../shared/storage/blocks';
import { createServices } from '../../shared/storage/services';
import { embeddedServices } from '../support/lab';

const ports = embeddedServices();
const services = createServices(ports);
const newCache = () => createServices(ports).entities.cache;

async function pack(results, cache, into = services) {
  const [sorter, blocks] = [newSorter({ cache }), new BlockWriter(into)];
  for (const result of results) sorter.add(result);
  const sorts = jest.spyOn(sorter, 'folded');
  const packed = await packResults({ cache }, sorter, blocks);
  await blocks.flush();
  return { packed, wasSorted: sorts.mock.calls.length > 0 };
}

const outcome = fc.record(
  {
    result: fc.constantFrom(...Result.options),
    message: fc.string(),
    durationMs: fc.nat(9),
    failedBefore: fc.constant(true),
    copied: fc.constant(true),
  },
  { requiredKeys: ['result'] },
);
const cases = fc.array(fc.tuple(fc.string({ unit: fc.constantFrom('a', 'b', 'é', '\ud800') }), outcome, outcome));

it('packs other results of the same names as a new process would', async () => {
  let spared = 0;
  const cache = newCache();
  const property = fc.asyncProperty(cases, async (rows) => {
    const [first, second] = [1, 2].map((run) => rows.map((row) => ({ name: row[0], ...row[run] })));
    await pack(first, cache);
    const { packed, wasSorted } = await pack(second, cache);
    expect(packed).toEqual((await pack(second, newCache())).packed);
    expect(wasSorted).toBe(new Set(rows.map(([name]) => name)).size < rows.length);
    if (!wasSorted) spared++;
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
  expect(spared).toBeGreaterThan(10);
});

it('tells apart lists that differ in one name, in their order, or in where the names are cut', async () => {
  const many = Array.from({ length: 1100 }, (_, at) => `${(at * 7919) % 1101}`.padEnd(16_000, 'x'));
  const cache = newCache();
  for (const names of [['ab', 'c'], ['a', 'bc'], ['bc', 'a'], many, many.with(5, 'y'), many.with(1099, 'y')]) {
    const results = names.map((name) => ({ name, result: 'pass' }));
    expect((await pack(results, cache)).wasSorted).toBe(true);
    expect((await pack(results, cache)).wasSorted).toBe(false);
  }
});

it('packs a long list alike when it is known, when it only begins as the known one does, and when it is new', async () => {
  const results = Array.from({ length: 1100 }, (_, at) => ({
    name: `${(at * 7919) % 1101}`.padEnd(16_000, 'x'),
    result: at % 3 ? 'pass' : 'fail',
  }));
  const cache = newCache();
  const { packed } = await pack(results, cache);
  expect(await pack(results, cache)).toEqual({ packed, wasSorted: false });
  const changed = results.with(1099, { name: 'y', result: 'pass' });
  expect(await pack(changed, cache)).toEqual(await pack(changed, newCache()));
});

it('stores the blocks of known names again where they are gone', async () => {
  const results = ['b', 'a'].map((name) => ({ name, result: 'pass' }));
  const [cache, empty] = [newCache(), createServices(embeddedServices())];
  await pack(results, cache);
  const { packed, wasSorted } = await pack(results, cache, empty);
  expect(wasSorted).toBe(false);
  expect(await new RunCases(empty.entities, packed.columns).namesAt([0, 1])).toEqual(['a', 'b']);
});

it('refuses a case that is repeated without end before it has all of it', () => {
  const sorter = new CaseSorter();
  const addMany = () => Array.from({ length: 101_000 }, () => sorter.add({ name: 'a', result: 'pass' }));
  expect(addMany).toThrow('The case "a" is repeated past the limit of 100,000 results');
});
