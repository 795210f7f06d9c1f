// The order of a variant's builds. `docs/alerts.md` states the rule.
import { compareText } from '../../../model/lists';
import { buildKey, compareStarts, isUndated, type Run } from '../../../model/run';
import { compareVersions } from '../../../model/versions';

/** What decides a build's place among those of its variant. Times are in microseconds, except `builtAt`. */
export interface BuildPlace extends Pick<Run, 'suiteVersion' | 'builtAt'> {
  /** From `buildKey`. One device build has several if it is tested with several builds of the suite. */
  key: string;
  /** The device's build. */
  build: string;
  /** The earliest start of its runs. One that lay in the future counts as the time of receipt. */
  startedAt: number;
  /** What that start was, if it lay in the future. */
  futureStart?: number;
  /** The earliest start of the device build, if that was under another key. */
  firstTestedAt?: number;
}

/** Only the place of something larger, to be stored. */
export function placeOf(place: BuildPlace): BuildPlace {
  const { key, build, startedAt, futureStart, firstTestedAt, suiteVersion, builtAt } = place;
  return { key, build, startedAt, futureStart, firstTestedAt, suiteVersion, builtAt };
}

/** What device builds go by. `shape` is what is left of each ID without its digits and dots. */
export type Ordering = { by: 'version'; shape: string } | { by: 'date' } | { by: 'start' };
export type BuildOrder = (left: BuildPlace, right: BuildPlace) => number;

export const BY_NUMBER: Ordering = { by: 'version', shape: '' };

function shapeOf(build: string): string | undefined {
  return /\d/.test(build) ? build.replace(/[\d.]/g, '') : undefined;
}

/** `builds` are all those of one variant. */
export function orderingOf(builds: readonly BuildPlace[]): Ordering {
  const [shape, ...others] = new Set(Array.from(new Set(builds.map(({ build }) => build)), shapeOf));
  if (shape !== undefined && others.length === 0) return { by: 'version', shape };
  return builds.map(completing(builds)).every(({ builtAt }) => builtAt) ? { by: 'date' } : { by: 'start' };
}

/** Whether `added` can join the `known` builds and leave those in the order that they are in. */
export function keepsOrder(ordering: Ordering, known: readonly BuildPlace[], added: readonly BuildPlace[]): boolean {
  if (ordering.by === 'version') return added.every(({ build }) => shapeOf(build) === ordering.shape);
  const complete = completing([...known, ...added]);
  const isUnmoved = (build: BuildPlace) =>
    complete(build).builtAt === build.builtAt && firstTestOf(complete(build)) === firstTestOf(build);
  return known.every(isUnmoved) && (ordering.by === 'start' || added.every((build) => complete(build).builtAt));
}

/** Equal for the keys of one device build. Where the ID says nothing, each key is taken for another. */
export function deviceBuildOf({ key, build }: BuildPlace): string {
  return build === '' || isUndated(build) ? key : build;
}

function firstTestOf({ firstTestedAt, startedAt }: BuildPlace): number {
  return firstTestedAt ?? startedAt;
}

/** Gives a place what the others of its device build know: its date, and when it was first tested. */
function completing(builds: readonly BuildPlace[]): (build: BuildPlace) => BuildPlace {
  const known = new Map<string, { first: number; builtAt?: string }>();
  for (const build of builds) {
    const name = deviceBuildOf(build);
    if (!known.has(name)) known.set(name, { first: Infinity, builtAt: undefined });
    const earliest = known.get(name)!;
    earliest.first = Math.min(earliest.first, firstTestOf(build));
    if (build.builtAt && (!earliest.builtAt || build.builtAt < earliest.builtAt)) earliest.builtAt = build.builtAt;
  }
  return (build) => {
    const { first, builtAt } = known.get(deviceBuildOf(build))!;
    const place = placeOf(build);
    place.builtAt = builtAt;
    place.firstTestedAt = first < build.startedAt ? first : undefined;
    return place;
  };
}

/** Oldest first. */
export function buildOrder({ by }: Ordering): BuildOrder {
  const ofDeviceBuilds: BuildOrder = (left, right) =>
    (by === 'version' ? compareVersions(left.build, right.build) : 0) ||
    (by === 'date' ? compareText(left.builtAt ?? '', right.builtAt ?? '') : 0) ||
    firstTestOf(left) - firstTestOf(right) ||
    compareText(deviceBuildOf(left), deviceBuildOf(right));
  const ofOneDeviceBuild: BuildOrder = (left, right) =>
    compareVersions(left.suiteVersion ?? '', right.suiteVersion ?? '') ||
    left.startedAt - right.startedAt ||
    compareText(left.key, right.key);
  return (left, right) =>
    (deviceBuildOf(left) === deviceBuildOf(right) ? ofOneDeviceBuild : ofDeviceBuilds)(left, right);
}

/** The builds of one variant, oldest first. */
export function sortBuilds<Build extends BuildPlace>(builds: readonly Build[]): Build[] {
  const [places, order] = [builds.map(completing(builds)), buildOrder(orderingOf(builds))];
  return [...builds.keys()].sort((left, right) => order(places[left]!, places[right]!)).map((at) => builds[at]!);
}

export type RunOfBuild = Parameters<typeof buildKey>[0] &
  Pick<Run, 'id' | 'startedAt' | 'reportedStart' | 'receivedAt' | 'builtAt'>;

/** The place of a build that has just this run. */
export function placeOfRun(run: Omit<RunOfBuild, 'id'>): BuildPlace {
  const { build, startedAt, receivedAt = startedAt, suiteVersion, builtAt } = run;
  const futureStart = receivedAt < startedAt ? startedAt : undefined;
  return { key: buildKey(run), build, startedAt: receivedAt, futureStart, suiteVersion, builtAt };
}

export interface BuildOfRuns<R> extends BuildPlace {
  /** In order of start, which is the order in which their results fold. */
  runs: R[];
}

/** Groups the runs of one variant by build, oldest first. `known` are its builds whose runs are not at hand. */
export function groupByBuild<R extends RunOfBuild>(
  runs: readonly R[],
  known: readonly BuildPlace[] = [],
): BuildOfRuns<R>[] {
  const builds = new Map<string, BuildOfRuns<R>>();
  for (const run of runs.toSorted((left, right) => compareStarts(left, right) || compareText(left.id, right.id))) {
    const place = placeOfRun(run);
    const build = builds.get(place.key) ?? { ...place, runs: [] };
    const builtAt = build.builtAt ?? place.builtAt;
    builds.set(place.key, Object.assign(build, place.startedAt < build.startedAt && place, { builtAt }));
    build.runs.push(run);
  }
  const own = [...builds.values()];
  const complete = completing([...own, ...known]);
  return sortBuilds(own.map((build) => Object.assign(build, complete(build))));
}

/** A build's earliest start moves when a late run joins it, so one build is never later than itself. */
export function isLater(order: BuildOrder, build: BuildPlace, other: BuildPlace | null): boolean {
  return !other || (build.key !== other.key && order(build, other) > 0);
}
