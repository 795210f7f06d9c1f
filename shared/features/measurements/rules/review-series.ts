// What a search of one window of builds makes of a series.
import type { Measure } from '../../../model/measurements';
import type { BuildPlace } from '../../runs/rules';
import { positionsIn } from './build-positions';
import type { Window } from './change-points/windows';
import {
  findChanges,
  hasEvidence,
  recentNoise,
  recognize,
  toleranceOf,
  type PlacedChange,
  type Sample,
  type TrackedSeries,
} from './series';

/** `version` is that of the state in the making, which a change that is confirmed now keeps as its `foundIn`. */
export function reviewer(builds: readonly BuildPlace[], version: number) {
  const positionOf = positionsIn(builds);
  const isIn = ({ from, to }: Window, { place }: PlacedChange) => positionOf(place) >= from && positionOf(place) < to;
  const exists = ({ place }: PlacedChange) => builds[positionOf(place)]?.key === place.key;
  return {
    newest(id: string, measure: Measure, samples: Sample[], window: Window, old?: TrackedSeries): TrackedSeries {
      const { name, spread, mode, place } = samples.at(-1)!;
      const found = findChanges(samples, version).filter((change) => isIn(window, change));
      const seen = old?.confirmations.filter((confirmation) => hasEvidence(confirmation, samples, positionOf)) ?? [];
      const { changes, confirmations } = recognize(found, seen, place, positionOf);
      const kept = mode === old?.measure.regressionMode ? old.changes : [];
      return {
        id,
        measure: { ...measure, regressionMode: mode },
        latest: { build: name, median: spread.median },
        changes: [...kept.filter((change) => !isIn(window, change) && exists(change)), ...changes],
        confirmations: confirmations.filter(({ newest }) => positionOf(newest) >= window.from),
        tolerance: toleranceOf(samples),
        noise: recentNoise(samples),
      };
    },

    /** A change so far back is history, so it is given version 0 and never notifies. */
    older(series: TrackedSeries, samples: Sample[], window: Window): TrackedSeries {
      const mode = series.measure.regressionMode;
      const found = findChanges([...samples.slice(0, -1), { ...samples.at(-1)!, mode }], 0);
      const changes = [
        ...series.changes.filter((change) => !isIn(window, change)),
        ...found.filter((change) => isIn(window, change)),
      ];
      return { ...series, changes: changes.sort((a, b) => positionOf(a.place) - positionOf(b.place)) };
    },
  };
}

/** Labels are mostly sizes, so 64 comes before 128. */
const { compare } = new Intl.Collator('en', { numeric: true });

export function byName({ id, measure }: TrackedSeries, other: TrackedSeries): number {
  const { point, case: testCase = '', pointId, label = '' } = other.measure;
  return (
    compare(measure.point, point) ||
    compare(measure.case ?? '', testCase) ||
    compare(measure.pointId, pointId) ||
    compare(measure.label ?? '', label) ||
    compare(id, other.id)
  );
}
