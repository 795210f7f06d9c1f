// Fits a staircase under a loss that is capped, so that an outlier costs the same however far out it lies (Fearnhead
// and Rigaill, "Changepoint detection in the presence of outliers", solved here over a grid of levels).
import { ascending } from '../spread';

/** In standard deviations. */
export const OUTLIER = 3;
/** In variances: more than one outlier costs, and low enough that later stages get every step worth a look. */
const STEP_COST = 10;
/** In standard deviations. */
const LEVEL_SPACING = 0.2;

export interface Staircase {
  /** Where each stair begins; the first is 0. */
  starts: number[];
  isOutlier: boolean[];
}

export function fitStaircase(values: readonly number[], noise: readonly number[]): Staircase {
  const levels = levelsOf(values, LEVEL_SPACING * noise.reduce((a, b) => Math.min(a, b)));
  // For each level: the least cost of a staircase that ends on it, and where that last stair begins.
  const costs = new Float64Array(levels.length);
  const begins = new Int32Array(levels.length);
  let leastCost = 0;
  const lastStairs = values.map((value, at) => {
    const afterStep = leastCost + STEP_COST;
    let best = 0;
    for (let level = 0; level < levels.length; level++) {
      if (afterStep < costs[level]!) {
        costs[level] = afterStep;
        begins[level] = at;
      }
      costs[level]! += Math.min(((value - levels[level]!) / noise[at]!) ** 2, OUTLIER ** 2);
      if (costs[level]! < costs[best]!) best = level;
    }
    leastCost = costs[best]!;
    return { start: begins[best]!, level: levels[best]! };
  });

  const staircase: Staircase = { starts: [], isOutlier: values.map(() => false) };
  for (let end = values.length; end > 0; end = staircase.starts[0]!) {
    const { start, level } = lastStairs[end - 1]!;
    staircase.starts.unshift(start);
    for (let at = start; at < end; at++) staircase.isOutlier[at] = Math.abs(values[at]! - level) > OUTLIER * noise[at]!;
  }
  return staircase;
}

function levelsOf(values: readonly number[], spacing: number): number[] {
  const levels: number[] = [];
  for (const value of ascending(values)) if (!(value - levels.at(-1)! < spacing)) levels.push(value);
  return levels;
}
