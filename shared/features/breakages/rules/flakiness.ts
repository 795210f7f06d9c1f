// A case's outcomes are one letter a build, oldest first: `p` passed, `f` failed, `k` failed and then passed on a retry.
import { gammaln } from 'simple-statistics';

/** Long enough to remember that a case fails one build in fifty. */
export const OUTCOMES_KEPT = 200;

/** A spell of failures this short is likelier a flake than a breakage that someone fixed. */
const MAX_SHORT_SPELL = 2;
/** One short spell can be a quick fix; a second is a habit. */
const SHORT_SPELLS_TO_BE_FLAKY = 2;
/** Longer spells were breakages, and say nothing of how often the case flakes. */
const BREAKAGE_SPELLS = /f{6,}k?|f+$/g;
/** A flaky case raises a false alarm in at most about one build of 2,000. */
const IMPLAUSIBLE = 0.0005;
/** However flaky a case is, this many failures in a row are worth a look. */
const MAX_FAILURES_TO_TELL = 10;

export interface Flakiness {
  flaky: boolean;
  flakes: number;
  verdicts: number;
  flakeRate: number;
}

/** The outcomes without past breakages, and without the streak that is still open. */
function settled(outcomes: string): string {
  return outcomes.replace(BREAKAGE_SPELLS, '');
}

function spellsOf(outcomes: string): string[] {
  return outcomes.match(/f+k?|k/g) ?? [];
}

export function flakinessOf(outcomes: string): Flakiness {
  const considered = settled(outcomes);
  const spells = spellsOf(considered);
  const flakes = spells.reduce((sum, { length }) => sum + length, 0);
  return {
    flaky: spells.filter(({ length }) => length <= MAX_SHORT_SPELL).length >= SHORT_SPELLS_TO_BE_FLAKY,
    flakes,
    verdicts: considered.length,
    flakeRate: flakes / Math.max(considered.length, 1),
  };
}

/** The failures in a row that make a breakage worth telling. */
export function failuresToTell({ flaky, flakes, verdicts }: Omit<Flakiness, 'flakeRate'>): number {
  if (!flaky) return 1;
  let streak = 0;
  // The rate is only an estimate, so each further failure makes the next one likelier (Laplace's rule of succession).
  for (let chance = 1; chance > IMPLAUSIBLE && streak < MAX_FAILURES_TO_TELL; streak++) {
    chance *= (flakes + streak + 1) / (verdicts + streak + 2);
  }
  return streak;
}

/** Whether the open streak is more than the case's flakiness explains. */
export function isImplausible(outcomes: string): boolean {
  return outcomes.endsWith('f'.repeat(failuresToTell(flakinessOf(outcomes))));
}

/** A record that a rate would give less often than this shows that the variant does not have that rate. */
const TOO_STEADY = 0.01;

/**
 * Whether the flakiness that a case has shown on another variant explains its open streak on this one. A rare flake
 * would otherwise raise two false alarms on every variant before each had learnt of it.
 */
export function isExplainedBy(outcomes: string, elsewhere: Flakiness): boolean {
  const own = flakinessOf(outcomes);
  if (own.flaky || !elsewhere.flaky) return false;
  const expected = own.verdicts * elsewhere.flakeRate;
  const chanceOfOwnRecord = Math.exp(-expected) * (own.flakes > 0 ? 1 + expected : 1);
  const pooled = { flaky: true, flakes: own.flakes + elsewhere.flakes, verdicts: own.verdicts + elsewhere.verdicts };
  return chanceOfOwnRecord > TOO_STEADY && !outcomes.endsWith('f'.repeat(failuresToTell(pooled)));
}

/** Two rates must explain the outcomes this many times better than one. Lower values find rises in mere noise. */
const RISE_ODDS = 3000;
/** Fewer spells are told one by one, as breakages. */
const MIN_SPELLS_IN_RISE = 3;

const LOG_GAMMA_OF_HALVES = Array.from({ length: 2 * OUTCOMES_KEPT + 3 }, (_, halves) => gammaln(halves / 2));

/** The log of the chance of these outcomes when their rate is unknown, under Jeffreys' prior. */
function logEvidence(failures: number, count: number): number {
  const table = LOG_GAMMA_OF_HALVES;
  return table[2 * failures + 1]! + table[2 * (count - failures) + 1]! - table[2 * count + 2]! - Math.log(Math.PI);
}

export interface Rise {
  from: number;
  to: number;
}

/** The likeliest step up in the rate of flakes, if the evidence for it is strong. */
export function findRise(outcomes: string): Rise | undefined {
  const considered = settled(outcomes);
  const { length } = considered;
  const failures = considered.replaceAll('p', '').length;
  let best = { score: logEvidence(failures, length) + Math.log(RISE_ODDS), split: 0, before: 0 };
  for (let split = 1, before = 0; split < length; split++) {
    if (considered[split - 1] !== 'p') before++;
    const score = logEvidence(before, split) + logEvidence(failures - before, length - split);
    if (score > best.score && before / split < failures / length) best = { score, split, before };
  }
  const { split, before } = best;
  if (split === 0 || spellsOf(considered.slice(split)).length < MIN_SPELLS_IN_RISE) return undefined;
  return { from: before / split, to: (failures - before) / (length - split) };
}

/** A case's flakiness as the API shows it. Until it is flaky, a spell that ended was a breakage and its fix. */
export function describeFlakiness({ outcomes, rise }: { outcomes: string; rise?: Rise }) {
  const { flaky, flakes: inSpells, verdicts } = flakinessOf(outcomes);
  const flakes = flaky ? inSpells : settled(outcomes).replace(/[^k]/g, '').length;
  return {
    flakeRate: flakes / Math.max(verdicts, 1),
    flakes,
    verdicts,
    rise: rise && { from: rise.from, to: rise.to },
  };
}
