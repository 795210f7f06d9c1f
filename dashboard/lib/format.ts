import { counted } from '../../shared/model/wording';
import { shownParts, type Variant } from '../../shared/model/run';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

export function formatCount(count: number): string {
  return count.toLocaleString('en');
}

export { counted as plural } from '../../shared/model/wording';

/** Only all is 100% and only none is 0%, so that rounding never hides a failure. */
export function formatShare(part: number, whole: number): string {
  if (whole === 0) return '–';
  if (part === 0 || part === whole) return part === 0 ? '0%' : '100%';
  return `${Math.min(99.9, Math.max(0.1, (100 * part) / whole)).toFixed(1)}%`;
}

export function formatDuration(ms: number): string {
  if (ms < SECOND) return `${Number(ms.toPrecision(3))} ms`;
  if (ms < MINUTE) return `${Number((ms / SECOND).toFixed(1))} s`;
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)} min ${Math.floor((ms % MINUTE) / SECOND)} s`;
  return `${Math.floor(ms / HOUR)} h ${Math.floor((ms % HOUR) / MINUTE)} min`;
}

const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const day = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

/** In the viewer's zone, as are all times. */
export function formatTime(iso: string): string {
  return dateTime.format(new Date(iso));
}

export function formatDay(iso: string): string {
  return day.format(new Date(iso));
}

export function formatAge(iso: string, now = Date.now()): string {
  const age = now - Date.parse(iso);
  if (age < -MINUTE || age >= 30 * DAY) return new Date(iso).toLocaleDateString(undefined, { dateStyle: 'medium' });
  if (age < MINUTE) return 'just now';
  if (age < HOUR) return `${Math.floor(age / MINUTE)} min ago`;
  return age < DAY ? `${Math.floor(age / HOUR)} h ago` : `${counted(Math.floor(age / DAY), 'day')} ago`;
}

export function formatVariant(variant: Partial<Variant>): string {
  return shownParts(variant).join(' · ') || 'No device named';
}

export function formatBuild(build: string | undefined): string {
  return build || 'unnamed';
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function durationOf({ startedAt, endedAt }: { startedAt: string; endedAt?: string }): string | undefined {
  return endedAt && formatDuration(Date.parse(endedAt) - Date.parse(startedAt));
}
