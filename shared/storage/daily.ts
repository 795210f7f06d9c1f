import type { Step } from './step';

const DAY_MS = 24 * 3600_000;
/** 07:00 UTC. */
const DIGEST_TIME_MS = 7 * 3600_000;

export function nextDigestTime(now: number): number {
  return (Math.floor((now - DIGEST_TIME_MS) / DAY_MS) + 1) * DAY_MS + DIGEST_TIME_MS;
}

/** The days of the job begin just after digests come due. */
export function dayOf(time: number): number {
  return nextDigestTime(time - 1);
}

/**
 * For a step whose work comes due only at the start of a day. Once it has found none, this process leaves it out for
 * the rest of that day, which spares every idle job a call.
 */
export function daily(name: string, step: Step): Step {
  return async (services, deadline) => {
    const day = dayOf(services.now());
    if (services.idleDays.get(name) === day) return 0;
    const done = await step(services, deadline);
    if (done === 0 && services.now() <= deadline) services.idleDays.set(name, day);
    return done;
  };
}
