import type { Logger } from 'pino';
import type { Settings } from '../model/settings';
import type { Entities } from './entities';
import type { Objects } from './objects';
import type { Topic } from './topic';

/** Storage that shares nothing with the lab's own, nor with any other space. Each project but `default` has one. */
export interface Spaces {
  /** An ID is of `[a-z0-9.-]`. A space that was never written to is empty. */
  open(id: string): Pick<Ports, 'entities' | 'objects'>;
  /** Removes all that it holds, and answers whether that was done by `deadline`, in milliseconds since the epoch. */
  erase(id: string, deadline: number): Promise<boolean>;
}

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
  requireReady?: () => Promise<{ isOriginal?: boolean }>;
  /** Only on the ports of the project `default`, which are the lab's. */
  spaces?: Spaces;
  /** On the ports of any other project. It is for deciding on access: no other feature may reach into `lab`. */
  project?: {
    name: string;
    /** Empty where a request names a project that does not exist. */
    id: string;
    lab: Ports;
  };
}

export function labOf(ports: Ports): Ports {
  return ports.project?.lab ?? ports;
}
