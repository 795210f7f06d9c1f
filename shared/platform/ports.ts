import type { Logger } from 'pino';
import type { Settings } from '../model/settings';
import type { Entities } from './entities';
import type { Objects } from './objects';
import type { Topic } from './topic';

/** All that the product needs of its platform. An entry point picks the adapters. */
export interface Ports {
  entities: Entities;
  objects: Objects;
  topic: Topic;
  log: Logger;
  /** Milliseconds since the epoch. */
  now(): number;
  settings: Settings;
  /** Throws while the data is being migrated. Absent where nothing is served until that has ended. */
  requireReady?: () => Promise<void>;
}
