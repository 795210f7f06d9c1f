import type { Entities } from '../../../platform/entities';
import { Kind } from '../../../storage/kind';

const CHOICE = new Kind<void, { counted: boolean }>('SelfBuilt', () => ['choice']);

export async function countsSelfBuilt(entities: Entities): Promise<boolean> {
  return (await CHOICE.get(entities))?.counted ?? false;
}

export function chooseSelfBuilt(entities: Entities, counted: boolean): Promise<void> {
  return entities.put([CHOICE.entity(undefined, { counted })]);
}
