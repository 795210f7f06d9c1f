import { setTimeout as sleep } from 'node:timers/promises';

/** Enough for a large ingest on a busy machine, and less than a test's own timeout, which would name no cause. */
const DEADLINE_MS = 240_000;
const MAX_PAUSE_MS = 200;

/** Asks until `condition` gives something truthy, and answers with that. `what` ends the sentence "Gave up waiting for". */
export async function until(condition, what: string) {
  const began = performance.now();
  for (;;) {
    const found = await condition();
    if (found) return found;
    const waited = performance.now() - began;
    if (waited > DEADLINE_MS) throw new Error(`Gave up waiting for ${what}.`);
    // Asking less often as time passes leaves the processor to the work that is awaited.
    await sleep(Math.min(2 + waited / 10, MAX_PAUSE_MS));
  }
}
