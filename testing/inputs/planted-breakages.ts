import { hash } from 'node:crypto';

export const BUILDS = 230;
export const TARGETS = ['heron', 'crane', 'egret', 'stork'];

const CASES = { steady: 100, broken: 60, flaky: 60 };
/** Flaky cases fail at rates spread evenly, on a log scale, between these. */
const FLAKE_RATES = [0.02, 0.4] as const;
const MISSING_RUNS = 0.05;
const LATE_RUNS = 0.05;
const MAX_BUILDS_LATE = 4;
const MAX_BREAKAGE_BUILDS = 12;

export interface PlantedCase {
  name: string;
  flakeRate: number;
  /** Each fails from the build `from` up to, but not in, the build `to`. */
  breakages: { from: number; to: number; targets: string[] }[];
}

export interface LabRun {
  build: number;
  target: string;
  failing: Set<string>;
}

export function breakageAt({ breakages }: PlantedCase, build: number, target: string) {
  return breakages.find(({ from, to, targets }) => from <= build && build < to && targets.includes(target));
}

/** One module's runs in order of arrival, and the truth behind them. The same seed always gives the same. */
export function labHistory(seed: number): { cases: PlantedCase[]; runs: LabRun[] } {
  let draws = 0;
  const random = () => parseInt(hash('sha1', `${seed} ${draws++}`).slice(0, 12), 16) / 2 ** 48;
  const between = (low: number, high: number) => low + Math.floor(random() * (high - low + 1));
  const plant = (earliest: number, latest: number, builds = between(1, MAX_BREAKAGE_BUILDS)) => {
    const from = between(earliest, latest);
    return { from, to: from + builds, targets: random() < 0.5 ? TARGETS : [TARGETS[between(0, TARGETS.length - 1)]!] };
  };
  const casesOf = (kind: keyof typeof CASES, make: (at: number) => Partial<PlantedCase>): PlantedCase[] =>
    Array.from({ length: CASES[kind] }, (_, at) => ({ name: kind + at, flakeRate: 0, breakages: [], ...make(at) }));

  const [least, most] = FLAKE_RATES;
  const cases = [
    ...casesOf('steady', () => ({})),
    ...casesOf('broken', () => ({ breakages: [plant(31, 110), plant(130, 215)] })),
    // Every third flaky case also breaks for good, near the end.
    ...casesOf('flaky', (at) => ({
      flakeRate: least * (most / least) ** random(),
      breakages: at % 3 === 0 ? [plant(190, 210, BUILDS)] : [],
    })),
  ];

  const runs: (LabRun & { arrival: number })[] = [];
  for (let build = 1; build <= BUILDS; build++) {
    for (const target of TARGETS) {
      if (random() < MISSING_RUNS) continue;
      const failing = cases.filter(
        (each) => breakageAt(each, build, target) || (each.flakeRate && random() < each.flakeRate),
      );
      const arrival = build + (random() < LATE_RUNS ? between(1, MAX_BUILDS_LATE) + 0.5 : 0);
      runs.push({ build, target, failing: new Set(failing.map(({ name }) => name)), arrival });
    }
  }
  return { cases, runs: runs.sort((left, right) => left.arrival - right.arrival) };
}
