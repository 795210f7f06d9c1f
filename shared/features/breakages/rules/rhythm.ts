// How often a module runs, and so when its silence means something. Starts are in microseconds.
import { median } from 'simple-statistics';
import { buildOrder } from '../../runs/rules';
import { lastStartOf, newestBuild, type BuildState, type Silence, type VariantHistory } from './module-state';

const HOUR_MS = 3600_000;
/** Runs that start closer together are shards and retries of one round of testing. */
const ROUND_MS = HOUR_MS / 2;
const MIN_GAPS = 3;
/** Even the busiest module may rest for a night. */
const MIN_NORMAL_SILENCE_MS = 12 * HOUR_MS;
/** A device can be away for repair for some weeks. */
const MIN_RETIREMENT_MS = 30 * 24 * HOUR_MS;
/** More than one, so that a stray run retires nothing. */
const BUILDS_TO_RETIRE = 3;

/** The first start of each round, oldest first. */
export function roundsOf(starts: readonly number[]): number[] {
  const rounds: number[] = [];
  for (const start of starts.toSorted((left, right) => left - right)) {
    if (start - (rounds.at(-1) ?? -Infinity) >= ROUND_MS * 1000) rounds.push(start);
  }
  return rounds;
}

export interface Rhythm {
  usualGapMs: number;
  /** How long a silence is still normal. */
  normalSilenceMs: number;
}

/** Undefined until there have been enough rounds to tell. */
export function rhythmOf(starts: readonly number[]): Rhythm | undefined {
  const rounds = roundsOf(starts);
  const gaps = rounds.slice(1).map((start, at) => (start - rounds[at]!) / 1000);
  if (gaps.length < MIN_GAPS) return undefined;
  const usualGapMs = median(gaps);
  // The longest gap may have been an outage. One that recurs, like a weekend, is part of the rhythm.
  const recurringGap = gaps.toSorted((left, right) => right - left)[1]!;
  return { usualGapMs, normalSilenceMs: Math.max(3 * usualGapMs, 1.5 * recurringGap, MIN_NORMAL_SILENCE_MS) };
}

function startsOf({ builds }: VariantHistory): number[] {
  return builds.flatMap(({ rounds }) => rounds);
}

/**
 * When the module will look stale, and whether to tell so now. Its rhythm is that of its busiest variant. `arrivedAtMs`
 * is set if a run has just arrived.
 */
export function nextSilence(
  before: Silence | undefined,
  variants: readonly VariantHistory[],
  arrivedAtMs: number | undefined,
  nowMs: number,
): { silence?: Silence; tell: false } | { silence: Silence; tell: true } {
  const rhythms = variants.flatMap((variant) => rhythmOf(startsOf(variant)) ?? []);
  const [rhythm] = rhythms.sort((left, right) => left.normalSilenceMs - right.normalSilenceMs);
  if (!rhythm) return { tell: false };
  const { usualGapMs, normalSilenceMs } = rhythm;
  const tellAtMs = arrivedAtMs === undefined ? before?.tellAtMs : arrivedAtMs + normalSilenceMs;
  // A start in the future must not keep the module looking fresh until then.
  const staleAtMs = Math.min(lastStartOf(variants) / 1000 + normalSilenceMs, tellAtMs ?? before?.staleAtMs ?? Infinity);
  if (tellAtMs !== undefined && tellAtMs <= nowMs) return { silence: { usualGapMs, staleAtMs }, tell: true };
  return { silence: { usualGapMs, staleAtMs, tellAtMs }, tell: false };
}

/**
 * Whether the module has gone on without a variant. A host's wrong clock must silence no device, so a start in the
 * future counts for nothing, and neither does a build that by its number is no newer than the variant's.
 */
export function isRetired(own: VariantHistory, all: readonly VariantHistory[], nowMs: number): boolean {
  const starts = startsOf(own);
  const waitMs = Math.max(MIN_RETIREMENT_MS, 2 * (rhythmOf(starts)?.normalSilenceMs ?? 0));
  const since = Math.max(...starts) + waitMs * 1000;
  const isSince = ({ startedAt, futureStart = startedAt }: BuildState) =>
    startedAt > since && futureStart <= nowMs * 1000;
  const later = all.flatMap(({ variant, ordering, builds }) => {
    const isAlike = variant.branch === own.variant.branch && JSON.stringify(ordering) === JSON.stringify(own.ordering);
    const order = buildOrder(isAlike ? ordering : { by: 'start' });
    return builds.filter(
      (build) => isSince(build) && build.key !== newestBuild(own).key && order(build, newestBuild(own)) > 0,
    );
  });
  return new Set(later.map(({ key }) => key)).size >= BUILDS_TO_RETIRE;
}
