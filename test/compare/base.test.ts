import { buildsBefore, chooseBase } from '../../shared/features/compare/rules/base';

const RUN = { startedAt: 1, retryOf: [], filtered: false, resultCount: 9, profilingPointCount: 0 };
const KINDS = {
  whole: RUN,
  part: { ...RUN, filtered: true },
  broken: { ...RUN, resultCount: 0, incomplete: 'The device was lost.' },
  benchmark: { ...RUN, resultCount: 0, profilingPointCount: 3 },
};

it.each([
  ['whole', 'whole whole', 0, 'found'],
  ['whole', 'part broken whole', 2, 'found'],
  ['whole', 'benchmark whole', 1, 'found'],
  ['whole', 'benchmark broken part', 1, 'undecided'],
  ['whole', 'benchmark', undefined, 'undecided'],
  ['whole', 'part part part part part whole', 0, 'noneWhole'],
  ['whole', 'part part benchmark part part whole', 5, 'found'],
  ['benchmark', 'whole benchmark', 1, 'found'],
  ['benchmark', 'whole', undefined, 'undecided'],
])('for a head that is %s, of the builds %s takes %s', (head, kinds, chosen, outcome) => {
  const choice = chooseBase(
    [KINDS[head]],
    kinds.split(' ').map((kind, at) => [{ ...KINDS[kind], at }]),
  );
  expect([choice.runs[0]?.at, choice.outcome]).toEqual([chosen, outcome]);
});

const MAIN = { branch: 'main', target: 'heron', abi: '' };
const runOf = (build, startedAt, others) => ({
  ...MAIN,
  id: `${startedAt}`,
  type: 'postsubmit',
  build,
  startedAt,
  ...others,
});

it.each([
  ['a postsubmit takes those before its build, even if run later', runOf('3', 25), '2 1'],
  ['a presubmit takes those that had begun', runOf('P9', 25, { type: 'presubmit' }), '4 1'],
  ['a postsubmit of another branch takes all', runOf('3', 25, { branch: 'next' }), '5 4 2 1'],
])('%s', (_, head, expected) => {
  const runs = [runOf('1', 10), runOf('4', 20), runOf('5', 30), runOf('2', 40)];
  expect(
    buildsBefore([head], MAIN, runs, [])
      .map((key) => JSON.parse(key)[0])
      .join(' '),
  ).toBe(expected);
});
