import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeInput } from '../../testing/inputs';

const cleanups = new Set<() => unknown>();

/** Runs `cleanup` once: when the returned function is called, or else when the command ends or is interrupted. */
export function atEnd(cleanup: () => unknown): () => Promise<void> {
  cleanups.add(cleanup);
  return async () => void (cleanups.delete(cleanup) && (await cleanup()));
}

export async function cleanUp(): Promise<void> {
  for (const cleanup of [...cleanups].reverse()) if (cleanups.delete(cleanup)) await cleanup();
}

/** TMPDIR chooses the disk. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'vts-bench-'));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function scratchFile(pieces: Iterable<Buffer>): Promise<string> {
  const file = join(scratchFolder(), 'results.xml');
  await writeInput(file, pieces);
  return file;
}

/** Runs `work`, and stops the thing whatever happens. */
export async function using<Thing extends { stop(): unknown }, Answer>(
  starting: Thing | Promise<Thing>,
  work: (thing: Thing) => Promise<Answer>,
): Promise<Answer> {
  const thing = await starting;
  try {
    return await work(thing);
  } finally {
    await thing.stop();
  }
}
