// The lab's calendar. A day is an ISO date, and means that day in the lab's zone.
import { TZDate } from '@date-fns/tz';
import { z } from 'zod';
import { addDays } from './days';

function isZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const Schedule = z.strictObject({
  zone: z.string().trim().max(100).refine(isZone, 'expected a time zone such as Asia/Taipei'),
  hour: z.int().min(0).max(23).describe('Of the daily digest, and of the weekly report on Mondays'),
});
export type Schedule = z.infer<typeof Schedule>;

export const DEFAULT_SCHEDULE: Schedule = { zone: 'UTC', hour: 7 };

export function dayAt(timeMs: number, zone: string): string {
  return new TZDate(timeMs, zone).toISOString().slice(0, 10);
}

/** In milliseconds. An hour that the clocks skip counts as the one after it. */
export function timeOn(day: string, { zone, hour }: Schedule): number {
  const [year, month, date] = day.split('-').map(Number) as [number, number, number];
  return new TZDate(year, month - 1, date, hour, zone).getTime();
}

/** Counting from `first` in steps of `days`, the first day whose hour is after `nowMs`. */
export function nextDay(first: string, days: number, schedule: Schedule, nowMs: number): string {
  let day = first;
  while (timeOn(day, schedule) <= nowMs) day = addDays(day, days);
  return day;
}

export function nextDigestMs(schedule: Schedule, nowMs: number): number {
  return timeOn(nextDay(dayAt(nowMs, schedule.zone), 1, schedule, nowMs), schedule);
}
