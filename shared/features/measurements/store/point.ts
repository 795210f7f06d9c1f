import type { PointHeader } from '../../../model/measurements';
import type { BlockDecoder } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { jsonSection, parseSection } from '../../../storage/sections';
import { runKey, type RunRef } from '../../runs';
import { POINTS, readChildren } from './children';
import { numbersSection, parseNumbers } from './lists';

interface PointValues {
  values: Float64Array;
  labels: string[];
}

export function pointSections(values: readonly number[], labels: readonly string[]): Buffer[] {
  return [numbersSection(values), jsonSection(labels)];
}

const VALUES: BlockDecoder<PointValues> = {
  kind: 'Block',
  name: 'point values',
  sections: [0, 1],
  decode: ([values, labels]) => ({ values: parseNumbers(values!), labels: parseSection(labels!) }),
};

/** The caller checks that the run exists. */
export async function getPoint(
  entities: EntityStore,
  run: RunRef,
  pointId: string,
): Promise<(PointValues & { header: PointHeader }) | undefined> {
  const [point] = await readChildren(entities, POINTS, VALUES, runKey(run.module, run.id), [pointId]);
  return point && { header: point.header, ...point.bulk };
}
