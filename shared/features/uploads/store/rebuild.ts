import type { Entities } from '../../../platform/entities';
import type { Progress } from '../../../storage/format';
import { Kind } from '../../../storage/kind';

/** Stored from a rebuild's first batch to its end. */
export interface Rebuild {
  progress: Progress;
  /** By the ID of an upload, why it could not be read again. */
  unread: Record<string, string>;
}

const REBUILD = new Kind<void, Rebuild>('Rebuild', () => ['progress']);

export function getRebuild(entities: Entities): Promise<Rebuild | undefined> {
  return REBUILD.get(entities);
}

export function putRebuild(entities: Entities, rebuild: Rebuild): Promise<void> {
  return entities.put([REBUILD.entity(undefined, rebuild)]);
}

export function deleteRebuild(entities: Entities): Promise<void> {
  return entities.delete([REBUILD.key()]);
}
