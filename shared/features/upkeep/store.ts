import type { Entity, EntityReader, Key } from '../../platform/entities';
import type { Collection } from '../../storage/collection';
import { Kind } from '../../storage/kind';

/** A removed run hands its blocks to the task for the alert job, and that to the module's state. */
export const KINDS_THAT_HAND_ON_BLOCKS = ['TestRun', 'PendingRun'];

/** Times are milliseconds since the epoch. */
export interface Upkeep {
  /** When the first job ran, which stands for the age of the history. */
  since: number;
  /** The day and the settings for which retention was last completed. */
  expiredFor?: string;
  collectedAt: number;
  /** While one is under way. */
  collection?: Collection;
}

const UpkeepState = new Kind<void, Upkeep>('Upkeep', () => ['state']);

export const UPKEEP_KEY: Key = UpkeepState.key();

export function getUpkeep(reader: EntityReader): Promise<Upkeep | undefined> {
  return UpkeepState.get(reader);
}

export function upkeepEntity(upkeep: Upkeep): Entity<Upkeep> {
  return UpkeepState.entity(undefined, upkeep);
}
