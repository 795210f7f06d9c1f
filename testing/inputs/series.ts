// Series of 100 to 300 builds with planted steps, and the score of a finder on them.
import { hash } from 'node:crypto';

type Random = () => number;
/** Gives a function from a build's position (0 to 1) to its deviation, in standard deviations. */
type Noise = (random: Random) => (position: number) => number;

export function seededRandom(seed: string): Random {
  let drawn = 0;
  return () => parseInt(hash('sha256', `${seed} ${drawn++}`).slice(0, 12), 16) / 16 ** 12;
}

const normal = (random: Random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
const sign = (random: Random) => (random() < 0.5 ? -1 : 1);

function remembering(memory: number): Noise {
  return (random) => {
    let last = normal(random);
    return () => (last = memory * last + Math.sqrt(1 - memory ** 2) * normal(random));
  };
}

function drifting(shape: (position: number) => number): Noise {
  return (random) => {
    const size = sign(random) * (2 + 8 * random());
    return (position) => normal(random) + size * shape(position);
  };
}

export const TARGET_NOISES = ['normal', 'log-normal', 'outliers'];

export const NOISES: Record<string, Noise> = {
  normal: (random) => () => normal(random),
  // The mean and standard deviation of a log-normal with a shape of 0.6.
  'log-normal': (random) => () => (Math.exp(0.6 * normal(random)) - 1.197) / 0.788,
  outliers: (random) => () => normal(random) + (random() < 0.05 ? (random() < 0.8 ? 1 : -1) * (5 + 15 * random()) : 0),
  // Student's t with 3 degrees of freedom.
  'heavy tails': (random) => () => normal(random) / Math.hypot(normal(random), normal(random), normal(random)),
  'two modes': (random) => {
    const share = 0.1 + 0.4 * random();
    return () => 0.2 * normal(random) + (random() < share ? 2 : 0);
  },
  quantised: (random) => {
    const offset = 2 * random();
    return () => 2 * Math.round((0.7 * normal(random) + offset) / 2);
  },
  'memory 0.5': remembering(0.5),
  'memory 0.8': remembering(0.8),
  drift: drifting((position) => position),
  'late drift': drifting((position) => Math.max(2 * position - 1, 0)),
  wave: drifting((position) => Math.sin(2 * Math.PI * position) / 2),
  wander: (random) => {
    let level = 0;
    return () => normal(random) + (level += 0.2 * normal(random));
  },
  'noise triples': (random) => (position) => normal(random) / (position < 0.5 ? 3 : 1),
};

export interface PlantedSeries {
  values: number[];
  /** The first build at each new level. */
  steps: number[];
}

/** One to three steps of 3 to 6 standard deviations, at least 10 builds from each other and from the ends. */
export function plantSeries(seed: string, noise: string, withSteps: boolean): PlantedSeries {
  const random = seededRandom(seed);
  const length = 100 + Math.floor(201 * random());
  const steps: number[] = [];
  for (const count = withSteps ? 1 + Math.floor(3 * random()) : 0; steps.length < count;) {
    const at = 10 + Math.floor((length - 19) * random());
    if (steps.every((other) => Math.abs(other - at) >= 10)) steps.push(at);
  }
  const deviation = NOISES[noise]!(random);
  let level = 40 + 160 * random();
  const values = Array.from({ length }, (_, at) => {
    if (steps.includes(at)) level += sign(random) * (3 + 3 * random() ** 2);
    return level + deviation(at / length);
  });
  return { values, steps };
}

/** A step is found if a report lies within 2 builds of it. `falseAlarms` is a share of the series without a step. */
export function score(series: readonly PlantedSeries[], find: (values: number[]) => number[]) {
  let [hits, planted, reported, quiet, alarms] = [0, 0, 0, 0, 0];
  for (const { values, steps } of series) {
    const found = find(values);
    hits += steps.filter((step) => found.some((at) => Math.abs(at - step) <= 2)).length;
    planted += steps.length;
    reported += found.length;
    if (steps.length === 0) quiet++;
    if (steps.length === 0 && found.length > 0) alarms++;
  }
  return { f1: (2 * hits) / (planted + reported), recall: hits / planted, falseAlarms: alarms / quiet };
}
