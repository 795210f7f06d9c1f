import { existsSync, mkdtempSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const cleanups = [];

/** Runs once the file's tests are over, the latest first. */
export function afterTests(cleanup) {
  cleanups.push(cleanup);
}

afterAll(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

/** On a disk, a test would spend up to a third of its time in syncs. A container's share of memory is often tiny. */
function fastestPlace() {
  const memory = existsSync('/dev/shm') && statfsSync('/dev/shm');
  return memory && memory.bavail * memory.bsize > 4e9 ? '/dev/shm' : tmpdir();
}

/** A test of the disk itself, or one that runs programs from the folder, passes `tmpdir()`. */
export function scratchFolder(parent = fastestPlace()) {
  const folder = mkdtempSync(join(parent, 'vts-test-'));
  afterTests(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
