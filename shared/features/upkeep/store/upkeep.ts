import type { Entity, EntityReader, Key } from '../../../platform/entities';
import type { Collection } from '../collection';

export const UPKEEP_KEY: Key = ['Upkeep', 'state'];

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

export async function getUpkeep(reader: EntityReader): Promise<Upkeep | undefined> {
  return (await reader.get<Upkeep>([UPKEEP_KEY]))[0]?.document;
}

export function upkeepEntity(upkeep: Upkeep): Entity<Upkeep> {
  return { key: UPKEEP_KEY, document: upkeep };
}
