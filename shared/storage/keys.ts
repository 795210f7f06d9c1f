import { hash } from 'node:crypto';
import { MAX_INDEXED_BYTES } from '../platform/entities';

/** 128 bits, so that IDs derived from content never collide. */
export const DIGEST_LENGTH = 32;

export function digestOf(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, DIGEST_LENGTH);
}

/** Text that sorts later times first, which spares every "newest first" list a composite index. */
export function invertedTime(microseconds: number): string {
  const bounded = Math.min(Math.max(Math.round(microseconds), 0), Number.MAX_SAFE_INTEGER);
  return (Number.MAX_SAFE_INTEGER - bounded).toString(16).padStart(14, '0');
}

/** Users' text as an equality filter or a key can hold it. Apply it both when writing and when asking. */
export function indexable(text: string): string {
  return Buffer.byteLength(text) <= MAX_INDEXED_BYTES ? text : digestOf(text);
}

/**
 * Any text as a key's name, so that an ID from a URL finds nothing instead of failing. One byte is left for the adapter,
 * which escapes the names that Datastore reserves.
 */
export function keyName(text: string): string {
  return text !== '' && Buffer.byteLength(text) < MAX_INDEXED_BYTES ? text : digestOf(text);
}
