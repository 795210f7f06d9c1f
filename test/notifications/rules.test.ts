import { retryDelayMs, sendTimeMs } from '../../shared/features/notifications/rules/timing';
import { whatRemains } from '../../shared/features/notifications/rules/withdrawal';
import { inBatches } from '../../shared/model/lists';
import { fromDraft } from '../../shared/model/notification';

const MINUTE = 60_000;
const [ARM, X86] = ['arm64-v8a', 'x86_64'].map((abi) => ({ branch: 'main', target: 'coral', abi }));
const on = (variant, ...names) => names.map((name) => ({ ...variant, case: name }));
const made = (draft) => fromDraft({ kind: 'cases', module: 'M', ...draft }, 'id', 0);
const broken = (names, count = names.length) => ({ part: 'broken', names, count });
const ofArm = { part: 'variant', variant: ARM };

describe('what a withdrawal leaves', () => {
  it.each([
    ['the other cases', { broken: on(ARM, 'a', 'b') }, broken(['a']), { broken: on(ARM, 'b'), brokenTotal: 1 }],
    [
      'a smaller count of unlisted cases',
      { broken: on(ARM, 'a'), brokenTotal: 300 },
      broken([], 200),
      { brokenTotal: 100 },
    ],
    ['the fixes', { broken: on(ARM, 'a'), fixed: on(ARM, 'b') }, broken(['a']), { brokenTotal: 0, fixedTotal: 1 }],
    [
      "another variant's fixes",
      { fixed: [...on(ARM, 'a'), ...on(X86, 'a')] },
      ofArm,
      { fixed: on(X86, 'a'), fixedTotal: 1 },
    ],
    [
      "the variant's breakages",
      { broken: on(ARM, 'a'), fixed: on(ARM, 'b') },
      ofArm,
      { brokenTotal: 1, fixedTotal: 0 },
    ],
    ["another variant's rates", { kind: 'failure-rate', rises: on(X86, 'a') }, ofArm, { risesTotal: 1 }],
  ])('is %s', (_, draft, withdrawal, left) => {
    expect(whatRemains(made(draft), withdrawal)).toMatchObject(left);
  });

  it.each([
    ['all of it', { broken: on(ARM, 'a') }, { part: 'all' }],
    ['its only case', { broken: on(ARM, 'a') }, broken(['a'])],
    ['the variant of its fixes, unlisted ones too', { fixed: on(ARM, 'a'), fixedTotal: 300 }, ofArm],
    ['the variant of its rates', { kind: 'failure-rate', rises: on(ARM, 'a') }, ofArm],
  ])('is nothing when it takes %s', (_, draft, withdrawal) => {
    expect(whatRemains(made(draft), withdrawal)).toBeUndefined();
  });
});

it.each([
  [5, 0, 10, 15],
  [5, 0, 0, 5],
  [115, 0, 10, 120],
])(
  'a build last changed at minute %d, first at %d, and quiet after %d, is told at %d',
  (changed, oldest, quiet, told) => {
    expect(sendTimeMs(changed * MINUTE, oldest * MINUTE, quiet)).toBe(told * MINUTE);
  },
);

it.each([
  [1, 0, MINUTE],
  [3, 0, 4 * MINUTE],
  [140, 72, 30 * MINUTE],
  [141, 73, undefined],
])('after %d attempts in %d hours a message waits %s ms', (attempts, hours, delayMs) => {
  expect(retryDelayMs(attempts, hours * 60 * MINUTE)).toBe(delayMs);
});

it('splits a batch by size, and lets an item that is too large stand alone', () => {
  expect([...inBatches([2, 3, 1, 9, 4], 5, (size) => size)]).toEqual([[2, 3], [1], [9], [4]]);
});
