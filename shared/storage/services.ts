import type { Ports } from '../platform/ports';
import { Counters } from './counters';
import { type EntityStore, newCacheShare } from './entity-store';
import { newPace, pacedEntities } from './pacing';
import { retryingPorts } from './retry';

/** What every handler is given: the ports, whose calls are retried, and what this process remembers about them. */
export interface Services extends Ports {
  entities: EntityStore;
  counters: Counters;
  /** By the name of a daily step, the day on which it last found nothing to do. */
  idleDays: Map<string, number>;
}

/** Within a host's 60 s timeout, and long enough to wait out a queue at one write a second. */
export const WORKER_RETRY_MS = 40_000;
/** The caller is waiting, and a full disk will not clear in the time that it would wait. */
export const REQUEST_RETRY_MS = 10_000;

/** A call to a port that meets a passing fault is made again for up to `retryMs`. */
export function createServices(ports: Ports, retryMs = WORKER_RETRY_MS): Services {
  const counters = new Counters(ports);
  const { entities, objects, topic } = retryingPorts(ports, retryMs, () => counters.add('contentionRetries'));
  const { log, now, settings } = ports;
  const pace = newPace();
  return {
    entities: { ...pacedEntities(entities, pace), cache: newCacheShare(), pace },
    objects,
    topic,
    log,
    now,
    settings,
    requireReady: ports.requireReady,
    spaces: ports.spaces,
    project: ports.project,
    counters,
    idleDays: new Map(),
  };
}
