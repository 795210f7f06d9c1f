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

type Look<Value> = () => Promise<Finding<Value>>;

/** Keeps what `look` finds about a secret, under its hash. Calls that overlap share one look; a failure is not kept. */
export function remembering<Value>({
  now,
}: Pick<Services, 'now'>): (secret: string, look: Look<Value>) => Promise<Value> {
  const cache = new LRUCache<string, Finding<Value>, Look<Value>>({
    max: REMEMBERED_SECRETS,
    perf: { now },
    ttlResolution: 0,
    // A flood of other secrets must not fail a look that is under way.
    ignoreFetchAbort: true,
    async fetchMethod(_hash, _stale, { context: look, options }) {
      const finding = await look();
      // To the cache, 0 means for ever.
      options.ttl = Math.max(1, Math.floor(finding.holdsForMs));
      return finding;
    },
  });
  return async (secret, look) => (await cache.forceFetch(hashOf(secret), { context: look })).value;
}
