// When notifications go out, and when a message is tried again.
const MINUTE_MS = 60_000;
/** A build that never stops reporting is told of all the same. */
export const MAX_WAIT_MS = 120 * MINUTE_MS;
const MAX_BACKOFF_MS = 30 * MINUTE_MS;
/** Outlasts a weekend. */
const GIVE_UP_MS = 3 * 24 * 60 * MINUTE_MS;

/** When a build's notifications go out, given its last new run or notification, and its oldest notification. */
export function sendTimeMs(changedAtMs: number, oldestAtMs: number, quietMinutes: number): number {
  return Math.min(changedAtMs + Math.round(quietMinutes * MINUTE_MS), oldestAtMs + MAX_WAIT_MS);
}

/** How long a message waits after a failed attempt. Undefined when it is given up. */
export function retryDelayMs(attempts: number, ageMs: number): number | undefined {
  return ageMs > GIVE_UP_MS ? undefined : Math.min(MINUTE_MS * 2 ** (attempts - 1), MAX_BACKOFF_MS);
}
