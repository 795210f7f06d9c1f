// Where a series stands today, which its newest change alone does not say: 100, 150 and then 145 is still regressed.
import type { Standing } from '../../../model/measurements';
import { MIN_DIFFERENCE, shiftOf, type PlacedChange, type TrackedSeries } from './series';

/** A series has stopped once its variant has measured other things in this many builds without it. */
export const BUILDS_TO_STOP = 3;

const MIN_STEP_DEVIATIONS = 1.5;

/** Levels are estimates, so two count as one when a search would find no step between them. */
function isSameLevel(before: number, after: number, { noise = 0 }: TrackedSeries): boolean {
  return Math.abs(after - before) <= Math.max(MIN_STEP_DEVIATIONS * noise, MIN_DIFFERENCE * Math.abs(before));
}

/** Whether a change is a regression, and no later one has brought the series back to the level before it. */
export function isOpenRegression(change: PlacedChange, series: TrackedSeries): boolean {
  const undoes = ({ direction, after }: PlacedChange) =>
    direction === 'improvement' &&
    (isSameLevel(change.before, after, series) ||
      shiftOf(change.before, after, series.measure.regressionMode).direction === 'improvement');
  return change.direction === 'regression' && !series.changes.slice(series.changes.indexOf(change)).some(undoes);
}

/** From the oldest open regression; or else the newest change, unless that only undid a regression. */
export function standingOf(series: TrackedSeries): Standing | undefined {
  const { changes, measure } = series;
  const newest = changes.at(-1);
  if (!newest) return undefined;
  const open = changes.find((change) => isOpenRegression(change, series));
  const shiftFrom = (level: number) => shiftOf(level, newest.after, measure.regressionMode);
  if (open) return { ...shiftFrom(open.before), direction: 'regression', build: open.build };
  const undone = changes.filter(({ direction }) => direction === 'regression');
  const isBack = undone.some(({ before }) => isSameLevel(before, newest.after, series));
  return isBack ? undefined : { ...shiftFrom(newest.before), build: newest.build };
}

export function isRegressed(series: TrackedSeries): boolean {
  return !series.stopped && standingOf(series)?.direction === 'regression';
}
