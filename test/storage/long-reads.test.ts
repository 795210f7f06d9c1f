import { getHeapStatistics } from 'node:v8';
import { guardMemory } from '../../shared/storage/memory-guard';
import { createServices } from '../../shared/storage/services';
import { embeddedServices } from '../support/lab';

const KEYS = [['Test', 'A']];

it('lets the event loop turn while many readers read without end', async () => {
  const { entities } = createServices(embeddedServices());
  let hasTurned = false;
  setTimeout(() => (hasTurned = true));
  let reads = 0;
  async function read() {
    while (!hasTurned && reads++ < 200_000) await entities.get(KEYS);
  }
  await Promise.all([read(), read(), read()]);
  expect(hasTurned).toBe(true);
});

it('refuses a request that fills half of the heap, and not the one after it', async () => {
  const { entities } = createServices(embeddedServices());
  const { used_heap_size: heap, external_memory: buffers } = getHeapStatistics();
  const heapBytes = 2 * (heap + buffers + 20_000_000);
  const greedy = guardMemory(entities, heapBytes);
  const held = [];
  async function readWithoutEnd() {
    while (held.length * 1_000_000 < 2 * heapBytes) held.push([await greedy.get(KEYS), Buffer.alloc(1_000_000, 1)]);
  }
  await expect(readWithoutEnd()).rejects.toThrow(/more than the limit of [\d,]+ MiB of memory/);

  const modest = guardMemory(entities, heapBytes);
  await new Promise((resolve) => setTimeout(resolve, 5));
  expect(await modest.get(KEYS)).toEqual([undefined]);
  expect(held.length).toBeGreaterThan(0);
});
