import type { Logger } from 'pino';
import pRetry from 'p-retry';
import { Contention, TransientFault } from '../platform/faults';
import type { Ports } from '../platform/ports';

interface RetryOptions {
  log: Logger;
  retryMs: number;
  onContention?(): void;
}

/** Repeats `work` on contention and other passing faults. The jitter keeps rivals from meeting again. */
export function withRetries<Answer>(
  { log, retryMs, onContention }: RetryOptions,
  work: () => Promise<Answer>,
): Promise<Answer> {
  return pRetry(work, {
    retries: Infinity,
    minTimeout: 10,
    maxTimeout: 3000,
    maxRetryTime: retryMs,
    randomize: true,
    shouldRetry: ({ error, attemptNumber }) => {
      if (!(error instanceof TransientFault)) return false;
      if (error instanceof Contention) onContention?.();
      log.debug({ attemptNumber, cause: error.message }, 'retrying');
      return true;
    },
  });
}

/**
 * A transaction is run again whole. An attempt that failed may have been applied, so its work must check, and `insert`
 * may find its own entity. A stream cannot be replayed, so calls that take or give one are made once.
 */
export function retryingPorts(
  { entities, objects, topic, log }: Ports,
  retryMs: number,
  onContention: () => void,
): Pick<Ports, 'entities' | 'objects' | 'topic'> {
  const retry = <Answer>(call: () => Promise<Answer>) => withRetries({ log, retryMs, onContention }, call);
  return {
    entities: {
      get: (keys) => retry(() => entities.get(keys)),
      query: (query) => retry(() => entities.query(query)),
      queryKeys: (query) => retry(() => entities.queryKeys(query)),
      querySorted: (query) => retry(() => entities.querySorted(query)),
      kinds: () => retry(() => entities.kinds()),
      put: (list) => retry(() => entities.put(list)),
      insert: (entity) => retry(() => entities.insert(entity)),
      delete: (keys) => retry(() => entities.delete(keys)),
      transact: (work) => retry(() => entities.transact(work)),
    },
    objects: {
      put: (name, content) =>
        Buffer.isBuffer(content) ? retry(() => objects.put(name, content)) : objects.put(name, content),
      stat: (name) => retry(() => objects.stat(name)),
      delete: (name) => retry(() => objects.delete(name)),
      read: (name, range) => objects.read(name, range),
      list: (prefix) => objects.list(prefix),
      signPut: objects.signPut?.bind(objects),
    },
    topic: { publish: (message) => retry(() => topic.publish(message)) },
  };
}
