// Random histories of a small lab, few enough in builds and variants that their runs often meet.
import fc from 'fast-check';
import { BUILDS, CASES, MODULES, SUITE_VERSIONS } from './model';

const FIRST_START_MS = Date.UTC(2026, 2, 1);
const MINUTE_MS = 60_000;

const USUAL = { product: 'heron', suite: 'CTS', brand: 'example', keys: 'release-keys' };
export const VARIANTS = [
  USUAL,
  ...[{ suite: 'GTS' }, { keys: 'dev-keys' }, { brand: 'other' }, { product: 'wren' }].map((change) => ({
    ...USUAL,
    ...change,
  })),
];

/** What each command runs. `isPart` is of the plan, and `isNarrowed` of its modules. */
const COMMANDS = [
  ...Array(6).fill({ command: 'vts' }),
  { command: 'vts', only: ['A'] },
  { command: 'vts -m A', only: ['A'], isPart: true },
  { command: 'vts --exclude-filter A', only: ['B'], isPart: true },
  { command: 'vts -m A -t C#a', only: ['A'], names: ['a'], isPart: true, isNarrowed: true },
  { command: 'vts --shard-count 2 --shard-index 0', names: ['a', 'b'], isNarrowed: true },
  { command: 'vts --shard-count 2 --shard-index 1', names: ['c'], isNarrowed: true },
];

const seldom = (oneIn) => fc.nat(oneIn - 1).map((number) => number === oneIn - 1);
const result = fc.constantFrom('pass', 'pass', 'pass', 'pass', 'fail', 'fail', 'IGNORED');
const outcome = fc.record({
  a: result,
  b: result,
  c: result,
  lacksB: seldom(2),
  breaksOff: seldom(8),
  isClean: seldom(3),
});
const attempt = fc.record({
  A: outcome,
  B: outcome,
  arrival: fc.nat(99),
  isDeleted: seldom(6),
  isFollowedByJob: seldom(3),
});

const invocation = fc.record({
  variant: fc.constantFrom(...Array(8).fill(USUAL), ...VARIANTS),
  build: fc.constantFrom(...BUILDS),
  suiteVersion: fc.constantFrom(SUITE_VERSIONS[1], ...SUITE_VERSIONS),
  type: seldom(8).map((isPresubmit) => (isPresubmit ? 'presubmit' : 'postsubmit')),
  asked: fc.constantFrom(...COMMANDS),
  attempts: fc.oneof(
    fc.array(attempt, { minLength: 1, maxLength: 1 }),
    fc.array(attempt, { minLength: 1, maxLength: 3 }),
  ),
});

/** The first attempt and its retries, each of which repeats what had passed. */
function uploadsOf({ attempts, asked, variant, ...tested }, index) {
  const { only = MODULES, names = CASES } = asked;
  const uploads = [];
  for (const [at, each] of attempts.entries()) {
    const modules = only.map((name, place) => {
      const { isClean, breaksOff, lacksB, ...results } = each[name];
      const before = uploads.at(-1)?.modules[place].cases ?? {};
      const ran = names.filter((one) => one !== 'b' || !lacksB || one in before);
      const cases = ran.map((one) => [one, isClean || before[one] === 'pass' ? 'pass' : results[one]]);
      return { name, done: !breaksOff, cases: Object.fromEntries(cases) };
    });
    const start = FIRST_START_MS + (index * 10 + at) * MINUTE_MS;
    const history = uploads.map((earlier) => earlier.start);
    const { arrival, isDeleted, isFollowedByJob } = each;
    uploads.push({
      ...tested,
      ...asked,
      ...variant,
      variant,
      modules,
      start,
      history,
      arrival,
      isDeleted,
      isFollowedByJob,
    });
  }
  return uploads;
}

/** Uploads in order of arrival, which has nothing to do with their starts, and neither has with their builds. */
export const histories = fc
  .array(invocation, { minLength: 1, maxLength: 14, size: 'max' })
  .map((invocations) => invocations.flatMap(uploadsOf).sort((left, right) => left.arrival - right.arrival));
