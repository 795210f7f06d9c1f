import { hash, randomBytes } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Services } from '../storage/services';

const REMEMBERED_SECRETS = 10_000;

/** 256 random bits cannot be guessed, so a plain hash of them needs neither salt nor stretching. */
export function newSecret(): string {
  return randomBytes(32).toString('hex');
}

export function hashOf(secret: string): string {
  return hash('sha256', secret);
}

interface Finding<Value> {
  value: Value;
  holdsForMs: number;
}

/** Keeps what `look` finds about a secret, under its hash. Calls that overlap share one look; a failure is not kept. */
export function remembering<Value>(
  { now }: Pick<Services, 'now'>,
  look: (secret: string) => Promise<Finding<Value>>,
): (secret: string) => Promise<Value> {
  const cache = new LRUCache<string, Finding<Value>, string>({
    max: REMEMBERED_SECRETS,
    perf: { now },
    ttlResolution: 0,
    // A flood of other secrets must not fail a look that is under way.
    ignoreFetchAbort: true,
    async fetchMethod(_hash, _stale, { context: secret, options }) {
      const finding = await look(secret);
      // To the cache, 0 means for ever.
      options.ttl = Math.max(1, Math.floor(finding.holdsForMs));
      return finding;
    },
  });
  return async (secret) => (await cache.forceFetch(hashOf(secret), { context: secret })).value;
}
