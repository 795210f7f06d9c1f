import pRetry from 'p-retry';
import type { Transaction } from '../platform/entities';
import { Contention, TransientFault } from '../platform/faults';
import type { Services } from '../platform/services';
import { count } from './counters';

/** Within a host's 60 s timeout, and long enough to wait out a queue at one write a second. */
const PATIENCE_MS = 40_000;

/** Repeats `work` on contention and other passing faults. The jitter keeps rivals from meeting again. */
export function withRetries<Answer>(
  { entities, log }: Pick<Services, 'log'> & Partial<Pick<Services, 'entities'>>,
  work: () => Promise<Answer>,
  patienceMs = PATIENCE_MS,
): Promise<Answer> {
  return pRetry(work, {
    retries: Infinity,
    minTimeout: 10,
    maxTimeout: 3000,
    maxRetryTime: patienceMs,
    randomize: true,
    shouldRetry: ({ error, attemptNumber }) => {
      if (!(error instanceof TransientFault)) return false;
      if (error instanceof Contention && entities) count(entities, 'contentionRetries');
      log.debug({ attemptNumber, cause: error.message }, 'retrying');
      return true;
    },
  });
}

/** Runs the whole transaction again when it fails. An attempt that failed may have been applied, so `work` must check. */
export function transact<Answer>(
  services: Pick<Services, 'entities' | 'log'>,
  work: (transaction: Transaction) => Promise<Answer>,
): Promise<Answer> {
  return withRetries(services, () => services.entities.transact(work));
}
