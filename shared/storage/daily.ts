import type { Step } from './step';

const DAY_MS = 24 * 3600_000;
/** 07:00 UTC, which is also the hour of the digest in a lab that has set none. */
const DAY_START_MS = 7 * 3600_000;

/** A day of the alert job is known by the time at which it ends. */
export function dayOf(timeMs: number): number {
  return (Math.floor((timeMs - DAY_START_MS) / DAY_MS) + 1) * DAY_MS + DAY_START_MS;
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
