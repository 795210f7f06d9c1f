import type { CoverageTotals } from '../../../model/run';
import { ascending, quantile } from './spread';

/** In percentage points: the fall that notifies on a steady trend, and the one that does on any. */
export const MIN_FALL = 1;
const MAX_FALL = 5;
/** The builds that say how much a trend jitters, and the fewest that can. */
const RECENT_BUILDS = 30;
const MIN_HISTORY = 8;

export function percentCovered({ lines, covered }: CoverageTotals): number {
  return Math.round((covered / lines) * 1e6) / 1e4;
}

/**
 * The position of the peak that the newest of `percents` has fallen from, if it has. The peak is sought from `since`
 * on, which is where the last fall was told, so small steps add up and no fall is told twice.
 */
export function findFall(percents: readonly number[], since: number): number | undefined {
  let peak = since;
  for (let at = peak; at < percents.length; at++) if (percents[at]! >= percents[peak]!) peak = at;
  const fall = Number((percents[peak]! - percents.at(-1)!).toFixed(4));
  return fall >= fallLimit(percents) ? peak : undefined;
}

/** Jitter is measured by the rises alone, so that a steady decline is not taken for it. */
function fallLimit(percents: readonly number[]): number {
  if (percents.length < MIN_HISTORY) return MIN_FALL;
  const recent = percents.slice(-RECENT_BUILDS);
  const rises = ascending(recent.slice(1).map((percent, at) => percent - recent[at]!));
  return Math.min(Math.max(5 * quantile(rises, 0.75), MIN_FALL), MAX_FALL);
}
