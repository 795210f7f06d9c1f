// Reads keep to pages and batches, but what one spans has no bound: a build may have any number of shards, and a module
// any number of variants. So a request is refused once it has filled much of the heap, and the server lives on.
import { getHeapStatistics } from 'node:v8';
import { Problem } from '../model/errors';
import type { EntityStore } from './entity-store';
import { pacedEntities } from './pacing';

/** Of the heap's limit. Garbage counts too, so a request may be refused while it holds less. */
const MAX_SHARE = 0.5;
/** Requests that began when the heap was this near to the mark did not fill it, and go on. */
const MIN_GROWTH = 0.1;
/** A look at the heap takes some microseconds, and a step of work may take fewer. */
const LOOK_EVERY_MS = 2;

function usedBytes(): number {
  const { used_heap_size: heap, external_memory: buffers } = getHeapStatistics();
  return heap + buffers;
}

/** For one request. Its reads and its `pace` throw once it is past the limit. */
export function guardMemory(entities: EntityStore, heapBytes = getHeapStatistics().heap_size_limit): EntityStore {
  const limit = heapBytes * MAX_SHARE;
  let lookedAt = performance.now();
  let least = usedBytes();
  function pace() {
    if (performance.now() - lookedAt < LOOK_EVERY_MS) return entities.pace();
    lookedAt = performance.now();
    const used = usedBytes();
    least = Math.min(least, used);
    if (used < limit || used - least < heapBytes * MIN_GROWTH) return entities.pace();
    const mib = Math.round(limit / 2 ** 20).toLocaleString('en');
    const advice = 'Ask for less, such as one module or target.';
    return Promise.reject(new Problem(400, `The request needs more than the limit of ${mib} MiB of memory. ${advice}`));
  }
  return { ...entities, ...pacedEntities(entities, pace), pace };
}
