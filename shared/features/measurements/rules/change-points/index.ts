import { fitStaircase } from './candidates';
import { confirmSteps, type Step } from './confirm';
import { localNoise, noiseOf } from './noise';
import { choosePieces } from './pieces';

export type { Step };

/** A series without noise, such as a file's size, moves by less than this in most builds. */
const MIN_RELATIVE_STEP = 0.001;
/** Digits that survive a logarithm and its inverse. */
const PRECISION = 12;

/** The lasting changes of level in one value a build, oldest first. */
export function findSteps(values: readonly number[]): Step[] {
  const { scaled, restore } = rescale(values);
  const noise = noiseOf(scaled);
  if (noise === 0) return [];
  const staircase = fitStaircase(scaled, localNoise(scaled));
  if (staircase.starts.length === 1) return [];
  const outlierShare = staircase.isOutlier.filter(Boolean).length / values.length;
  const level = (value: number) => Number(restore(value).toPrecision(PRECISION));
  return confirmSteps({ values: scaled, noise, outlierShare }, choosePieces(scaled, noise, staircase))
    .map(({ index, before, after }) => ({ index, before: level(before), after: level(after) }))
    .filter(({ before, after }) => Math.abs(after - before) > MIN_RELATIVE_STEP * Math.abs(before));
}

/** Times and rates vary in proportion to their level, which logarithms even out. */
function rescale(values: readonly number[]): { scaled: number[]; restore(value: number): number } {
  if (values.every((value) => value > 0)) return { scaled: values.map(Math.log), restore: Math.exp };
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);
  return { scaled: values.map((value) => value / largest), restore: (value) => value * largest };
}
