// Labs with flaky cases, real breakages, outages and a planted bad device, and the score of the rule of suspicion on them.
import { findingsBySuspect } from '../../shared/features/devices/rules/review';
import { judgeCase } from '../../shared/features/devices/rules/suspicion';
import type { CaseResult } from '../../shared/features/devices/rules/trials';
import { seededRandom } from './series';

type Random = () => number;

/** Which devices run a build. */
type Schedule = (devices: string[], build: number, random: Random) => string[];

export const SCHEDULES: Record<string, Schedule> = {
  'every device runs every build': (devices) => devices,
  'devices take builds in turn': (devices, build) => [devices[build % devices.length]!],
  'two devices at random a build': (devices, _, random) => {
    const first = Math.floor(random() * devices.length);
    return [devices[first]!, devices[(first + 1 + Math.floor(random() * (devices.length - 1))) % devices.length]!];
  },
};

const RUNS_TO_FIND = 5;
/** As the alert job reads. */
const RECENT_RUNS = 150;

interface PlantedCase {
  rate: number;
  broken?: { from: number; length: number };
  rateOnBad?: number;
}

function plantLab(random: Random) {
  const between = (least: number, most: number) => least + Math.floor(random() * (most - least + 1));
  const devices = Array.from({ length: between(3, 8) }, (_, at) => `DEVICE${at}`);
  const runsEach = between(12, 18);
  const cases: PlantedCase[] = [
    ...Array.from({ length: between(5, 40) }, () => ({ rate: 0.02 + 0.38 * random() ** 2 })),
    // `from` and `length` are shares of the lab's builds. Some of these cases flake too.
    ...Array.from({ length: between(3, 10) }, () => ({
      rate: random() < 0.3 ? 0.1 : 0,
      broken: { from: random(), length: 0.02 + 0.4 * random() },
    })),
    ...Array.from({ length: between(1, 6) }, () => ({ rate: 0, rateOnBad: 0.8 + 0.2 * random() })),
  ];
  return { devices, cases, runsEach, retries: between(0, 2), goodRunsOfBad: between(0, runsEach - 7) };
}

/** Runs one lab, whose first device goes bad, and asks the rule after each build. */
function scoreLab(seed: string, schedule: Schedule) {
  const random = seededRandom(seed);
  const { devices, cases, runsEach, retries, goodRunsOfBad } = plantLab(random);
  const buildCount = Math.ceil((runsEach * devices.length) / schedule(devices, 0, random).length);
  const results = cases.map((): CaseResult[] => []);
  const accused = new Set<string>();
  let [suspects, runsOfFirst, invocation, runCount, foundAfter] = [[] as string[], 0, 0, 0, Infinity];

  function runInvocation(serial: string, build: number): void {
    const isBad = serial === devices[0] && ++runsOfFirst > goodRunsOfBad;
    // Such as the lab's network being down: it fails many cases at once, in every attempt.
    const isOutage = random() < 0.02;
    cases.forEach(({ rate, broken, rateOnBad = 0 }, at) => {
      const age = broken ? build / buildCount - broken.from : -1;
      const isDoomed =
        (age >= 0 && age < broken!.length) || (isOutage && at % 3 === 0) || (isBad && random() < rateOnBad);
      for (let attempt = 0, fails = true; attempt <= retries; attempt++) {
        // A flake that has struck once strikes a retry half the time.
        fails &&= isDoomed || random() < (attempt === 0 ? rate : 0.5);
        results[at]!.push({
          runId: String(runCount + attempt),
          build,
          invocation,
          serial,
          verdict: fails ? 'failed' : 'passed',
        });
      }
    });
    runCount += retries + 1;
    invocation++;
  }

  for (let build = 0; build < buildCount; build++) {
    for (const serial of schedule(devices, build, random)) runInvocation(serial, build);
    const judged = results.map((ofCase) => judgeCase(ofCase.slice(-RECENT_RUNS)));
    const leads = judged.flatMap((each) => each.leads).map((lead) => ({ ...lead, cases: [], positions: [], host: '' }));
    const cell = {
      module: '',
      variant: { branch: '', target: '', abi: '' },
      flakyCount: judged.filter(({ isFlaky }) => isFlaky).length,
      leads,
    };
    suspects = [...findingsBySuspect([cell], suspects).keys()];
    const badRuns = runsOfFirst - goodRunsOfBad;
    for (const serial of suspects) {
      if (serial === devices[0] && badRuns > 0) foundAfter = Math.min(foundAfter, badRuns);
      else accused.add(serial);
    }
  }
  return {
    /** By chance, a device may get too few runs to be judged by. */
    isPlanted: runsOfFirst - goodRunsOfBad >= RUNS_TO_FIND,
    isFound: foundAfter <= RUNS_TO_FIND,
    isEverFound: foundAfter < Infinity,
    goodCount: devices.length - 1,
    accusedCount: accused.size,
  };
}

export function scoreLabs(seeds: readonly string[], schedule: Schedule) {
  const labs = seeds.map((seed) => scoreLab(seed, schedule));
  const planted = labs.filter(({ isPlanted }) => isPlanted);
  const sum = (some: typeof labs, field: keyof (typeof labs)[number]) =>
    some.reduce((total, lab) => total + Number(lab[field]), 0);
  return {
    planted: planted.length,
    found: sum(planted, 'isFound'),
    everFound: sum(planted, 'isEverFound'),
    good: sum(labs, 'goodCount'),
    accused: sum(labs, 'accusedCount'),
  };
}
