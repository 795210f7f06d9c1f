// When a device is suspect. `docs/devices.md` states the rule, and `npm run bench -- devices` scores it.
import { gammaln } from 'simple-statistics';
import { groupBy } from '../../../model/lists';
import { controlledTrials, trialsOf, type CaseResult, type Trial } from './trials';

/** Two failures are a coincidence in any lab. */
const MIN_FAILURES = 3;
/** A device that has passed this many times in a row has been mended. */
const PASSES_TO_CLEAR = 3;
/** A case that has lately failed more often than this elsewhere has a fault of its own. */
const MAX_RATE_ELSEWHERE = 0.25;
/** Shared among the flaky cases of a product. Higher values accuse good devices, and lower ones are slow to find bad ones. */
const MAX_CHANCE = 0.004;

/** A case that fails on one device far more often than on its siblings. */
export interface Lead {
  serial: string;
  failed: number;
  runs: number;
  failedElsewhere: number;
  runsElsewhere: number;
  /** Of so many of the failures falling to this device, if all devices were alike. */
  chance: number;
  runIds: string[];
}

export interface CaseJudgement {
  leads: Lead[];
  /** It fails now and then on several devices, and so may give a lead by luck. */
  isFlaky: boolean;
  /** It has failed so often on one device that passes elsewhere could make a lead of it. */
  isRepeated: boolean;
}

/** `results` are those of one case on one variant, in order of start. */
export function judgeCase(results: readonly CaseResult[]): CaseJudgement {
  const trials = trialsOf(results);
  const devices = [...groupBy(trials, ({ serial }) => serial)]
    .filter(([, own]) => failuresOf(own).length > 0)
    .map(([serial, own]) => {
      const siblings = trials.filter((trial) => trial.serial !== serial);
      return { own, siblings, controlled: controlledTrials(own, siblings) };
    });
  const leads = devices.flatMap(({ controlled, siblings }) => leadOf(controlled, siblings) ?? []);
  const failures = failuresOf(devices.flatMap(({ controlled }) => controlled));
  const isSpread = new Set(failures.map(({ serial }) => serial)).size > 1;
  return {
    leads,
    isFlaky: leads.length === 0 && isSpread && failures.length >= MIN_FAILURES,
    isRepeated: devices.some(({ own }) => failuresOf(own).length >= MIN_FAILURES),
  };
}

/** The more flaky cases a product has, the likelier it is that one of them picks on a good device. */
export function isBeyondChance({ chance }: Pick<Lead, 'chance'>, flakyCount: number): boolean {
  return chance * (1 + flakyCount) <= MAX_CHANCE;
}

function failuresOf(trials: readonly Trial[]): Trial[] {
  return trials.filter(({ failed }) => failed);
}

/** A device goes bad at some time, so each of its failures is tried as the first. */
function leadOf(own: readonly Trial[], siblings: readonly Trial[]): Lead | undefined {
  if (failuresOf(own.slice(-PASSES_TO_CLEAR)).length === 0) return undefined;
  const unclean = siblings.filter(({ isClean }) => !isClean);
  const leads = failuresOf(own).flatMap((first) => {
    const since = own.slice(own.indexOf(first));
    const countSince = (trials: readonly Trial[]) => trials.filter(({ build }) => build >= first.build).length;
    const failed = failuresOf(since).length;
    if (failed < MIN_FAILURES || countSince(unclean) > MAX_RATE_ELSEWHERE * countSince(siblings)) return [];
    const counts = { failed, runs: since.length, failedElsewhere: unclean.length, runsElsewhere: siblings.length };
    const runIds = since.flatMap(({ failedRunIds }) => failedRunIds);
    return { serial: first.serial, ...counts, chance: chanceOf(counts), runIds };
  });
  return leads.sort((left, right) => left.chance - right.chance).find((lead) => isBeyondChance(lead, 0));
}

function logCombinations(count: number, chosen: number): number {
  return gammaln(count + 1) - gammaln(chosen + 1) - gammaln(count - chosen + 1);
}

/** Fisher's exact test, one-sided. */
function chanceOf({ failed, runs, failedElsewhere, runsElsewhere }: Omit<Lead, 'serial' | 'chance' | 'runIds'>) {
  const failures = failed + failedElsewhere;
  let chance = 0;
  for (let here = failed; here <= Math.min(runs, failures); here++) {
    const ways = logCombinations(runs, here) + logCombinations(runsElsewhere, failures - here);
    chance += Math.exp(ways - logCombinations(runs + runsElsewhere, failures));
  }
  return chance;
}
