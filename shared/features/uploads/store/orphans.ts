// A run's devices, profiling points and covered files can be too many for one commit. So they are orphans for a while:
// written ahead of their run, or left behind by a removed one. An ingest and a deletion of one run may overlap, so each
// first puts its token in the record of the orphans, and goes on only while the record still holds that token.
import { randomUUID } from 'node:crypto';
import type { Run } from '../../../model/run';
import type { Entities, Entity, Key } from '../../../platform/entities';
import { Kind } from '../../../storage/kind';
import { type RunRef, testKey } from '../../runs';

export interface Orphans extends RunRef {
  token: string;
  /** Milliseconds since the epoch. */
  since: number;
  /** They are on their way in, and not out. */
  isStaged: boolean;
  /** The run that was removed, while plan runs may still count it. */
  removed?: Run;
}

const OrphanRecords = new Kind<RunRef, Orphans, { uploadIds: string[] }>('LooseRun', ({ module, id }) => [
  ...testKey(module),
  id,
]);

export function orphansKey(run: RunRef): Key {
  return OrphanRecords.key(run);
}

export function orphansEntity(orphans: Orphans): Entity<Orphans> {
  return OrphanRecords.entity(orphans, orphans, { uploadIds: orphans.removed?.uploadIds ?? [] });
}

/** Of every upload, or those that a removal of one upload's runs left when it broke off. */
export function listOrphans(entities: Entities, uploadId?: string): Promise<Orphans[]> {
  return OrphanRecords.all(entities, { equal: { uploadIds: uploadId } });
}

/** Two ingests of one run write the same children, so they share a token. */
export function staged({ module, id }: RunRef, known: Orphans | undefined, since: number): Orphans {
  return { ...known, module, id, since, isStaged: true, token: known?.isStaged ? known.token : randomUUID() };
}

export function discarded({ module, id }: RunRef, removed: Run | undefined, since: number): Orphans {
  return { module, id, since, isStaged: false, token: randomUUID(), removed };
}
