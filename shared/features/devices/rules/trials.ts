// Turns the results of one case on one variant into trials of devices.
import type { Verdict } from '../../../model/cases';
import { groupBy } from '../../../model/lists';

export interface CaseResult {
  runId: string;
  /** The place of its build in the variant's order. */
  build: number;
  /** Equal for an invocation and its retries. */
  invocation: number;
  /** Undefined where the device is not known. */
  serial?: string;
  verdict: Verdict;
}

/** What one device made of the case in one invocation, with its retries. */
export interface Trial {
  serial: string;
  build: number;
  /** It failed to the last. */
  failed: boolean;
  /** It never failed. */
  isClean: boolean;
  failedRunIds: string[];
}

/** `results` are in order of start, and the trials in order of build. */
export function trialsOf(results: readonly CaseResult[]): Trial[] {
  const tried = results.filter(({ verdict }) => verdict !== 'skipped');
  return [...groupBy(tried, ({ build, invocation }) => `${build} ${invocation}`).values()]
    .flatMap((attempts) => {
      // After its first pass a retry only copies the case, perhaps on another device.
      const firstPass = attempts.findIndex(({ verdict }) => verdict !== 'failed');
      const ran = firstPass < 0 ? attempts : attempts.slice(0, firstPass + 1);
      return [...groupBy(ran, ({ serial }) => serial)].flatMap(([serial, own]) => (serial ? trialOf(serial, own) : []));
    })
    .sort((left, right) => left.build - right.build);
}

function trialOf(serial: string, attempts: readonly CaseResult[]): Trial {
  return {
    serial,
    build: attempts[0]!.build,
    failed: attempts.at(-1)!.verdict === 'failed',
    isClean: attempts.every(({ verdict }) => verdict === 'passed'),
    failedRunIds: attempts.flatMap(({ verdict, runId }) => (verdict === 'failed' ? runId : [])),
  };
}

/**
 * The trials of a device whose failures cannot be put down to their builds: a sibling passed in the same build or,
 * if none ran that, in the nearest builds on both sides. Builds in a row that no sibling ran give one trial, since a
 * breakage may have come and gone within them.
 */
export function controlledTrials(own: readonly Trial[], siblings: readonly Trial[]): Trial[] {
  const byBuild = groupBy(siblings, ({ build }) => build);
  const builds = [...byBuild.keys()];
  const controlsOf = ({ build }: Trial) =>
    byBuild.has(build) ? [build] : [builds.findLast((other) => other < build), builds.find((other) => other > build)];
  const passesIn = (build?: number) => build === undefined || byBuild.get(build)!.some(({ isClean }) => isClean);
  const stretches = groupBy(own, (trial) => (byBuild.has(trial.build) ? trial : controlsOf(trial).join()));
  return [...stretches.values()]
    .map((trials) => ({ ...trials.at(-1)!, failedRunIds: trials.flatMap(({ failedRunIds }) => failedRunIds) }))
    .filter((trial) => !trial.failed || controlsOf(trial).every(passesIn));
}
