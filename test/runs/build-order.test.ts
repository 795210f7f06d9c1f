import fc from 'fast-check';
import { buildOrder, groupByBuild, orderingOf } from '../../shared/features/runs/rules';

/** Each is a build's ID or the fields of a run. Unless they say otherwise, they started in the order given. */
function runsOf(given) {
  return given.map((each, at) => ({
    ...{ id: String(at), startedAt: at + 1, systemBuild: '', testBuild: '', uploadIds: [`upload-${at}`] },
    ...(typeof each === 'string' ? { build: each } : each),
  }));
}
const dated = (build, day) => ({ build, builtAt: `2026-03-0${day}T00:00:00.000Z` });
const under = (build, suiteVersion) => ({ build, suiteVersion });

it.each([
  ['numbers', ['10', '9', '100'], [1, 0, 2]],
  ['numbers past 2^53', ['9007199254740993', '9007199254740992'], [1, 0]],
  ['versions, as in a bisection', ['02.00.05', '02.00.04', '02.00.04.1'], [1, 2, 0]],
  ['versions with a name', ['OS2.0.12.0', 'OS2.0.9.0'], [1, 0]],
  ['dated engineering builds', ['eng.me.20260302.090000', 'eng.me.20260301.101500'], [1, 0]],
  ['IDs of different shapes, by start', ['OS2.0.12.0', 'V2.0.9.0'], [0, 1]],
  ['numbers and an unnamed build, by start', ['10', '9', ''], [0, 1, 2]],
  ['hashes by their dates', [dated('fa1', 2), dated('0bc', 1)], [1, 0]],
  ['hashes by start, where one has no date', [dated('fa1', 2), dated('0bc', 1), 'dd7'], [0, 1, 2]],
  ['a date that only one run of a build gives', [dated('fa1', 2), dated('0bc', 1), under('0bc', '2')], [1, 2, 0]],
  ['versions, whatever their dates', [dated('2', 1), dated('1', 2)], [1, 0]],
  ['one device build by suite version', [under('7', '14_r10'), under('7', '14_r2')], [1, 0]],
  ['a minor release of a suite', [under('7', '12.1_r1'), under('7', '12_r6')], [1, 0]],
  [
    'one suite version by start',
    [
      { build: '7', testBuild: '9' },
      { build: '7', testBuild: '8' },
    ],
    [0, 1],
  ],
  ['an old hash under a new suite', [under('fa1', '1'), under('0bc', '1'), under('fa1', '2')], [0, 2, 1]],
  ['a start in the future by its receipt', [{ build: 'fa1', startedAt: 1e15, receivedAt: 1 }, '0bc'], [0, 1]],
  [
    'invocations of an undated build by start',
    [
      { ...under('eng.me', '16_r2'), invocation: 1 },
      { ...under('eng.me', '16_r1'), invocation: 2 },
    ],
    [0, 1],
  ],
])('orders %s', (_, given, expected) => {
  expect(groupByBuild(runsOf(given)).map(({ runs }) => Number(runs[0].id))).toEqual(expected);
});

it('is one total order whatever the order of arrival, with the keys of a device build side by side', () => {
  const run = (ids) =>
    fc.record({
      build: fc.constantFrom(...ids),
      suiteVersion: fc.constantFrom(undefined, '14_r2', '14_r10'),
      testBuild: fc.constantFrom('', '1'),
      builtAt: fc.constantFrom(undefined, dated('', 1).builtAt, dated('', 2).builtAt),
      startedAt: fc.integer({ min: 5, max: 12 }),
      receivedAt: fc.option(fc.integer({ min: 1, max: 4 }), { nil: undefined }),
    });
  const histories = fc
    .constantFrom(['1', '01', '1.1', '2', '10'], ['fa1', '0bc', '7'])
    .chain((ids) => fc.array(run(ids), { minLength: 1, maxLength: 12 }));
  const property = fc.property(histories, (given) => {
    const builds = groupByBuild(runsOf(given));
    expect(groupByBuild(runsOf(given).reverse())).toEqual(builds);
    const order = buildOrder(orderingOf(builds));
    const signs = builds.map((left) => builds.map((right) => Math.sign(order(left, right))));
    expect(signs).toEqual(builds.map((_, left) => builds.map((_, right) => Math.sign(left - right))));
    const stretches = builds.map(({ build }) => build).filter((build, at, all) => build !== all[at - 1]);
    expect(stretches).toEqual([...new Set(stretches)]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
