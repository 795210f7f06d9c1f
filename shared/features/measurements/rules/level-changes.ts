import { shortened, type LevelChange } from '../../../model/notification';
import type { Variant } from '../../../model/run';
import { hasDirection, type PlacedChange, type TrackedSeries } from './series';

/** Characters of a name in a message. The pages have the whole of it. */
const MAX_NAME_LENGTH = 300;

/** The changes that `isWanted` picks, as a notification lists them. */
export function levelChanges(
  variant: Variant,
  series: readonly TrackedSeries[],
  isWanted: (change: PlacedChange, series: TrackedSeries) => boolean,
): LevelChange[] {
  return series.flatMap((each) => {
    const { measure, changes } = each;
    if (!hasDirection(measure.regressionMode)) return [];
    return changes
      .filter((change) => isWanted(change, each))
      .map(({ build, direction, percent, before, after }) => ({
        ...variant,
        point: shortened(measure.point, MAX_NAME_LENGTH),
        series:
          shortened([measure.case, measure.label, ...measure.options].filter(Boolean).join(', '), MAX_NAME_LENGTH) ||
          undefined,
        unit: shortened(measure.unit, MAX_NAME_LENGTH),
        build,
        direction,
        // A move away from 0 is the whole of the new level.
        percent: percent ?? 100 * Math.sign(after),
        before,
        after,
      }));
  });
}

/** Regressions lead, since a notification lists only its first changes. */
export function largestFirst(a: LevelChange, b: LevelChange): number {
  return (
    Number(b.direction === 'regression') - Number(a.direction === 'regression') ||
    Math.abs(b.percent) - Math.abs(a.percent)
  );
}
