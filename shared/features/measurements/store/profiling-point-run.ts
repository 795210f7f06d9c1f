import { NotFound } from '../../../model/errors';
import type { PointHeader } from '../../../model/measurements';
import type { BlockDecoder } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { keyName } from '../../../storage/keys';
import { jsonSection, parseSection } from '../../../storage/sections';
import { requireRun, runKey } from '../../runs';
import { numbersSection, parseNumbers, readPayloads, type WithPayload } from './payload';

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

export async function requirePoint(
  entities: EntityStore,
  { module, id, point }: { module: string; id: string; point: string },
): Promise<PointValues & { header: PointHeader }> {
  const [, [entity]] = await Promise.all([
    requireRun(entities, module, id),
    entities.get<PointHeader & WithPayload>([[...runKey(module, id), 'ProfilingPointRun', keyName(point)]]),
  ]);
  if (!entity) throw new NotFound('profiling point in this run with the ID', point);
  const { block, ...header } = entity.document!;
  const [values] = await readPayloads(entities, VALUES, [entity]);
  return { header, ...values! };
}
