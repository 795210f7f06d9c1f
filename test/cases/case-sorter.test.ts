import fc from 'fast-check';
import { CaseSorter } from '../../shared/features/cases/sorting';
import { foldedOf } from '../support/fold';

const results = fc.record(
  {
    name: fc.constantFrom('a', 'a [x]', 'b', 'c', 'd', 'é', '😀'),
    result: fc.constantFrom('pass', 'fail', 'skip'),
    message: fc.string({ unit: 'grapheme', minLength: 1 }),
    trace: fc.string({ minLength: 1 }),
    durationMs: fc.nat(),
    startedAt: fc.nat(3),
    origin: fc.constantFrom([''], ['x'], ['y']),
    copied: fc.constant(true),
    failedBefore: fc.constant(true),
  },
  { requiredKeys: ['name', 'result'] },
);

it('gives each case once, in order, and alike wherever the results were spilled', () => {
  fc.assert(
    fc.property(fc.array(fc.array(results, { maxLength: 5 })), (batches) => {
      const [held, spilled] = [new CaseSorter(), new CaseSorter()];
      for (const batch of batches) {
        spilled.spill();
        for (const result of batch) for (const sorter of [held, spilled]) sorter.add({ ...result });
      }
      const cases = foldedOf(spilled);
      const names = cases.map(({ name }) => name);
      expect(names).toEqual([...new Set(names)].sort());
      expect(cases.flatMap(({ attempts, result }) => attempts ?? [result])).toHaveLength(batches.flat().length);
      expect(cases).toEqual(foldedOf(held));
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('folds alike when the spills are many pieces long, and the repeats of a case lie in several', () => {
  const [held, spilled] = [new CaseSorter(), new CaseSorter()];
  fc.sample(results, { seed: 1, numRuns: 3000 }).forEach((sampled, at) => {
    const result = { ...sampled, name: `${(at * 7919) % 200}${sampled.name}`, trace: String(at).repeat(400) };
    if (at % 800 === 0) spilled.spill();
    for (const sorter of [held, spilled]) sorter.add({ ...result });
  });
  const cases = foldedOf(spilled);
  const names = cases.map(({ name }) => name);
  expect(names).toEqual([...new Set(names)].sort());
  expect(cases.flatMap(({ attempts, result }) => attempts ?? [result])).toHaveLength(3000);
  expect(cases).toEqual(foldedOf(held));
});

it('keeps the repeats of each case in the order of the file, in a list long enough for the sort to gallop', () => {
  const added = fc.sample(
    fc.record({ name: fc.nat(40).map(String), result: fc.constantFrom('pass', 'fail', 'skip') }),
    { seed: 1, numRuns: 8000 },
  );
  const sorter = new CaseSorter();
  added.forEach((result, at) => {
    sorter.add(result);
    if (at === 3000) sorter.spill();
  });
  const cases = foldedOf(sorter);
  expect(cases).toHaveLength(41);
  for (const { name, attempts } of cases) {
    expect(attempts).toEqual(added.filter((result) => result.name === name).map(({ result }) => result));
  }
});

it('orders names as JavaScript does, whatever their script and however much of them is shared', () => {
  // UTF-8 puts the last three in another order.
  const part = fc.constantFrom(
    '\0',
    'a',
    'b',
    'android.cts.',
    'x'.repeat(300),
    'é',
    '\ud7ff',
    '😀',
    '\ue000',
    '\uffff',
  );
  const name = fc.array(part, { maxLength: 5 }).map((parts) => parts.join(''));
  const property = fc.property(fc.array(name, { maxLength: 300, size: 'max' }), fc.nat(300), (names, spillAt) => {
    const sorter = new CaseSorter();
    names.forEach((name, at) => {
      sorter.add({ name, result: 'pass' });
      if (at === spillAt) sorter.spill();
    });
    expect(foldedOf(sorter).map(({ name }) => name)).toEqual([...new Set(names)].sort());
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

it('sorts more names than it takes at once', () => {
  const sorter = new CaseSorter();
  const nameOf = (number) => String(number).padStart(4, '0').padEnd(16_000, 'x');
  for (let at = 0; at < 1500; at++) {
    const number = (at * 7) % 1500;
    sorter.add({ name: nameOf(number), result: 'pass', durationMs: number, origin: ['shared'] });
  }
  const cases = foldedOf(sorter);
  expect(cases).toHaveLength(1500);
  expect(cases.every(({ name, durationMs }, at) => name === nameOf(at) && durationMs === at)).toBe(true);
});

it('gives back all that a result says', () => {
  const sorter = new CaseSorter();
  const told = { message: 'é'.repeat(40_000), trace: 'at 😀', durationMs: 0, copied: true };
  sorter.add({ name: 'a', result: 'pass', failedBefore: true, origin: ['x'], ...told });
  sorter.add({ name: 'b', result: 'pass', startedAt: 2 ** 52 + 1 });
  sorter.spill();
  sorter.add({ name: 'b', result: 'timeout', startedAt: 2 ** 52 });
  sorter.add({ name: 'a', result: 'skip', origin: ['y'] });
  expect(foldedOf(sorter)).toEqual([
    { name: 'a [x]', verdict: 'flaky', result: 'pass', ...told },
    { name: 'a [y]', verdict: 'skipped', result: 'skip' },
    { name: 'b', verdict: 'flaky', result: 'pass', attempts: ['timeout', 'pass'] },
  ]);
});
