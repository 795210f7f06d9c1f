import type { BlockWriter } from '../../../storage/blocks';
import type { Measure, PointSummary, Spread } from '../../../model/measurements';
import { variantKey, type Variant } from '../../../model/run';
import type { EntityStore } from '../../../storage/entity-store';
import { digestOf } from '../../../storage/keys';
import type { Pinned } from '../../../storage/pinned';
import type { StoredRun } from '../../runs';
import { samplesOf } from '../rules/points';
import type { Confirmation, TrackedSeries } from '../rules/series';
import type { HeaderFields } from './children';
import { addList, listReader, readLists } from './lists';

/** An item of a run's list of points. */
export type StoredPoint = Pinned<
  PointSummary,
  HeaderFields | 'labels' | `spread.${'count' | 'min' | 'p25' | 'median' | 'p75' | 'max'}`
>;

/** A variant's series are one list, in order of name. */
type StoredSeries = Pinned<
  Omit<TrackedSeries, 'confirmations'> & { sightings: Confirmation[] },
  | `measure.${'point' | 'pointId' | 'case' | 'label' | 'options' | 'unit' | 'regressionMode'}`
  | `changes.${'direction' | 'percent' | 'before' | 'after' | 'build' | 'previousBuild' | 'runId' | 'confirmed'}`
>;

export function addSeries(blocks: BlockWriter, series: readonly TrackedSeries[]): string | undefined {
  return addList(
    blocks,
    series.map(({ confirmations, ...rest }): StoredSeries => ({ ...rest, sightings: confirmations })),
  );
}

export const readSeries = listReader('series list', (list: StoredSeries[]): readonly TrackedSeries[] =>
  list.map(({ sightings, ...rest }) => ({ ...rest, confirmations: sightings })),
);

/** How the IDs of a variant's series end. */
export function suffixOf({ variant, idSuffix }: { variant: Variant; idSuffix?: string }): string {
  return idSuffix ?? digestOf(variantKey(variant)).slice(0, 12);
}

interface RunSample {
  id: string;
  measure: Measure;
  spread: Spread;
}

/** What each run adds to series. It reads no values. */
export async function readRunSamples(
  entities: EntityStore,
  runs: readonly StoredRun[],
  suffix: string,
): Promise<RunSample[][]> {
  const lists = await readLists<StoredPoint>(
    entities,
    runs.map(({ measurements }) => measurements?.points),
  );
  return lists.map((points) => {
    return Array.from(samplesOf(points), (sample) => {
      const { pointId, label } = sample.measure;
      return { id: (label === undefined ? pointId : digestOf(pointId, label)).slice(0, 20) + suffix, ...sample };
    });
  });
}
