import type { Series } from '../../../model/api/performance';
import type { Measure, PointSummary, Spread } from '../../../model/measurements';
import { variantKey, type Variant } from '../../../model/run';
import type { EntityStore } from '../../../storage/entity-store';
import { digestOf } from '../../../storage/keys';
import type { StoredRun } from '../../runs';
import { samplesOf } from '../rules/points';
import type { PlacedChange, Sighting } from '../rules/series';
import { readLists } from './lists';

export interface StoredSeries {
  id: string;
  measure: Measure;
  latest: Series['latest'];
  changes: PlacedChange[];
  sightings: Sighting[];
  /** How far two builds can lie apart by chance. Absent while there are too few to say. */
  tolerance?: number;
}

/** How the IDs of a variant's series end. */
export function variantSuffix(variant: Variant): string {
  return digestOf(variantKey(variant)).slice(0, 12);
}

interface RunSample {
  id: string;
  measure: Measure;
  spread: Spread;
}

/** What each run adds to series. It reads no values. */
export async function readRunSamples(entities: EntityStore, runs: readonly StoredRun[]): Promise<RunSample[][]> {
  const lists = await readLists<PointSummary>(
    entities,
    runs.map(({ measurements }) => measurements?.points),
  );
  return lists.map((points, at) => {
    const suffix = variantSuffix(runs[at]!);
    return Array.from(samplesOf(points), (sample) => {
      const { pointId, label } = sample.measure;
      return { id: (label === undefined ? pointId : digestOf(pointId, label)).slice(0, 20) + suffix, ...sample };
    });
  });
}
