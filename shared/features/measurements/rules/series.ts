import { standardDeviation } from 'simple-statistics';
import type { ChangePoint, Direction, Measure, RegressionMode, Shift, Spread } from '../../../model/measurements';
import type { BuildPlace } from '../../runs/rules';
import { findSteps, type Step } from './change-points';
import { gapsOf, noiseOf, typicalNoise } from './change-points/noise';

/** As builds arrive, a change can move this many builds and still be the one that was told. */
const MAX_MOVE = 20;
/**
 * A series is searched again after every build, which gives chance many tries. So a change is confirmed only once it has
 * held for this many builds, or once it stands out by this many standard errors.
 */
const CONFIRMING_BUILDS = 12;
const CONFIRMING_ERRORS = 10;
/** The builds that say how much two builds usually differ, and the fewest that can. */
const RECENT_BUILDS = 100;
const MIN_HISTORY = 10;
export const MIN_DIFFERENCE = 0.01;
/** Without a history, the values within the runs must be this many and differ by this much. */
const MIN_SAMPLES = 5;
const MIN_UNPROVEN_DIFFERENCE = 0.05;

/** One build of a series. */
export interface Sample {
  place: BuildPlace;
  name: string;
  runId: string;
  spread: Spread;
  /** As its last run reported it. */
  mode: RegressionMode;
}

export interface PlacedChange extends ChangePoint {
  place: BuildPlace;
  /** The version of the module's state in which it was first confirmed, or 0. */
  foundIn: number;
}

/** That a change was confirmed. It outlives the change, so that one which comes and goes notifies only once. */
export interface Confirmation extends Pick<PlacedChange, 'place' | 'direction' | 'foundIn'> {
  /** The newest build at the time. A change after it is another change. */
  newest: BuildPlace;
}

export interface TrackedSeries {
  id: string;
  measure: Measure;
  latest: { build: string; median: number };
  changes: PlacedChange[];
  confirmations: Confirmation[];
  /** How far two builds can lie apart by chance. Absent while there are too few to say. */
  tolerance?: number;
  /** The standard deviation within a level. Absent in a series of format 1 until its next run. */
  noise?: number;
  /** Its variant's newest builds did not measure it. */
  stopped?: boolean;
}

/** Where the mode is unknown, larger is shown as worse. */
export function shiftOf(before: number, after: number, mode: RegressionMode): Shift {
  const direction: Direction = after > before === (mode === 'decreasing') ? 'improvement' : 'regression';
  const percent = Number(((after / Math.abs(before) - Math.sign(before)) * 100).toFixed(2));
  return { direction, percent: Number.isFinite(percent) ? percent : null, before, after };
}

/** Only then is a regression certain to be one, and worth a notification or a failed gate. */
export function hasDirection(mode: RegressionMode): boolean {
  return mode === 'increasing' || mode === 'decreasing';
}

export function findChanges(samples: readonly Sample[], version: number): PlacedChange[] {
  const { mode } = samples.at(-1)!;
  if (mode === 'disabled') return [];
  const values = samples.map(({ spread }) => spread.median);
  return findSteps(values).map((step, at, steps) => {
    const { index, before, after } = step;
    const confirmed = isConfirmed(step, values.slice(steps[at - 1]?.index, index), values.length - index);
    const { name: build, runId, place } = samples[index]!;
    const previousBuild = samples[index - 1]!.name;
    return {
      ...shiftOf(before, after, mode),
      build,
      previousBuild,
      runId,
      place,
      confirmed,
      foundIn: confirmed ? version : 0,
    };
  });
}

function isConfirmed({ before, after }: Step, earlier: number[], buildsSince: number): boolean {
  if (buildsSince >= CONFIRMING_BUILDS) return true;
  // A few builds can look far steadier than they are.
  const deviation = standardDeviation(earlier.slice(-RECENT_BUILDS)) * (1 + 6 / earlier.length);
  return Math.abs(after - before) * Math.sqrt(buildsSince) >= CONFIRMING_ERRORS * deviation;
}

/** Whether any build that showed the change is left. If none is, a change near that place is another one, and notifies. */
export function hasEvidence(
  { place, newest }: Confirmation,
  samples: readonly Sample[],
  positionOf: (place: BuildPlace) => number,
): boolean {
  const last = samples.findLast((sample) => positionOf(sample.place) <= positionOf(newest))?.place;
  return last !== undefined && (last.key === place.key || positionOf(last) > positionOf(place));
}

/** Gives each change the `foundIn` of its confirmation, and adds a confirmation for each that is newly confirmed. */
export function recognize(
  found: readonly PlacedChange[],
  confirmations: readonly Confirmation[],
  newest: BuildPlace,
  positionOf: (place: BuildPlace) => number,
): { changes: PlacedChange[]; confirmations: Confirmation[] } {
  const pairs = found.flatMap((change) =>
    confirmations
      .filter(
        ({ direction, newest }) => direction === change.direction && positionOf(change.place) <= positionOf(newest),
      )
      .map((confirmation) => ({
        change,
        confirmation,
        move: Math.abs(positionOf(confirmation.place) - positionOf(change.place)),
      }))
      .filter(({ move }) => move <= MAX_MOVE),
  );
  const known = new Map<PlacedChange, Confirmation>();
  const unclaimed = new Set(confirmations);
  for (const { change, confirmation } of pairs.sort((a, b) => a.move - b.move)) {
    if (!known.has(change) && unclaimed.delete(confirmation)) known.set(change, confirmation);
  }
  const fresh = found.filter((change) => change.confirmed && !known.has(change));
  return {
    changes: found.map((change) =>
      known.has(change) ? { ...change, confirmed: true, foundIn: known.get(change)!.foundIn } : change,
    ),
    confirmations: [
      ...confirmations,
      ...fresh.map(({ place, direction, foundIn }) => ({ place, direction, foundIn, newest })),
    ],
  };
}

export function recentNoise(samples: readonly Sample[]): number | undefined {
  if (samples.length < MIN_HISTORY) return undefined;
  return typicalNoise(samples.slice(-RECENT_BUILDS).map(({ spread }) => spread.median));
}

/** How far two builds can lie apart by chance: about four standard deviations of that, or more under heavy tails. */
export function toleranceOf(samples: readonly Sample[]): number | undefined {
  if (samples.length < MIN_HISTORY) return undefined;
  const values = samples.slice(-RECENT_BUILDS).map(({ spread }) => spread.median);
  const gaps = gapsOf(values);
  // One step alone among equal values is no noise.
  if (gaps.at(-2) === 0) return 0;
  return Math.max(4 * Math.SQRT2 * noiseOf(values), 2.5 * gaps[Math.floor(0.9 * (gaps.length - 1))]!);
}

/** How two builds differ beyond chance, if they do, given the changes of the series that lie between them. */
export function differenceOf(
  base: Spread,
  head: Spread,
  mode: RegressionMode,
  between: readonly ChangePoint[],
  tolerance?: number,
): (Shift & { build?: string }) | undefined {
  const confirmed = between.filter((change) => change.confirmed);
  const [first] = confirmed;
  // A change point rests on many builds, so it shows a step that two builds alone could not.
  if (first && confirmed.every(({ direction }) => direction === first.direction)) {
    return { ...shiftOf(first.before, confirmed.at(-1)!.after, mode), build: first.build };
  }
  return differs(base, head, tolerance) ? shiftOf(base.median, head.median, mode) : undefined;
}

function differs(base: Spread, head: Spread, tolerance: number | undefined): boolean {
  const distance = Math.abs(head.median - base.median);
  if (tolerance !== undefined) return distance > Math.max(tolerance, MIN_DIFFERENCE * Math.abs(base.median));
  if (Math.min(base.count, head.count) < MIN_SAMPLES) return false;
  // The standard error of a median is about the distance between the quartiles over the root of the count.
  const errorOf = ({ p25, p75, count }: Spread) => (p75 - p25) / Math.sqrt(count);
  const chance = 6 * Math.hypot(errorOf(base), errorOf(head));
  const areApart = head.p25 > base.p75 || head.p75 < base.p25;
  return areApart && distance > Math.max(chance, MIN_UNPROVEN_DIFFERENCE * Math.abs(base.median));
}
