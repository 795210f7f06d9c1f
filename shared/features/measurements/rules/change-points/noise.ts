import { ascending, quantile } from '../spread';

/** Builds in each stretch that gets a noise of its own. */
const STRETCH = 20;
/** Of values scaled to about 1. It keeps a constant series from dividing by zero. */
const LEAST_NOISE = 1e-9;
/** Under normal noise, in standard deviations. */
const MEDIAN_GAP = 0.954;

/** The distances between neighbours, ascending. A step spoils only one of them. */
export function gapsOf(values: readonly number[]): Float64Array {
  return ascending(values.slice(1).map((value, at) => Math.abs(value - values[at]!)));
}

/**
 * A standard deviation that outliers and steps barely move. Where most neighbours are equal, as with a coarse clock,
 * only the gaps near the smallest are noise.
 */
export function noiseOf(values: readonly number[]): number {
  const gaps = gapsOf(values);
  const smallest = gaps.find((gap) => gap > 0);
  if (smallest === undefined) return 0;
  const typical = quantile(gaps, 0.5);
  const cap = 3 * (typical || smallest);
  const counted = gaps.map((gap) => (gap <= cap ? gap : typical && cap));
  return Math.sqrt(counted.reduce((sum, gap) => sum + gap ** 2, 0) / gaps.length / 2);
}

/** Rougher than `noiseOf`, but unmoved by many outliers. It is 0 where most neighbours are equal. */
export function typicalNoise(values: readonly number[]): number {
  return quantile(gapsOf(values), 0.5) / MEDIAN_GAP;
}

/** For each build: the noise of the series, or that around the build where it is higher. */
export function localNoise(values: readonly number[]): number[] {
  const overall = Math.max(noiseOf(values), LEAST_NOISE);
  const stretches = Array.from({ length: Math.ceil(values.length / STRETCH) }, (_, at) => {
    const around = values.slice(Math.max((at - 0.5) * STRETCH, 0), (at + 1.5) * STRETCH);
    return typicalNoise(around) && noiseOf(around);
  });
  return values.map((_, at) => Math.max(overall, stretches[Math.floor(at / STRETCH)]!));
}
