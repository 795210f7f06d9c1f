import pMap from 'p-map';
import { groupBy } from '../../model/lists';
import type { Measure, PerformanceDifference, Spread } from '../../model/measurements';
import { buildKey, variantKey } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import type { StoredRun } from '../runs';
import { differs, hasDirection, shiftOf } from './rules/series';
import { foldSpreads } from './rules/spread';
import { readList } from './store/lists';
import { findTrack, getMeasuredState } from './store/measured-test';
import { buildsOf, type Segment } from './store/segments';
import { readRunSamples, type StoredSeries } from './store/series';

const CONCURRENT_MODULES = 8;

/**
 * The series that differ between two sets of runs of any modules, regressions first and then by size. Only runs of one
 * module and variant are compared, and only points that say which way is worse. Runs without points cost no call.
 */
export async function comparePerformance(
  entities: EntityStore,
  base: readonly StoredRun[],
  head: readonly StoredRun[],
): Promise<PerformanceDifference[]> {
  const [bases, heads] = [byModuleAndVariant(base), byModuleAndVariant(head)];
  const shared = [...heads.keys()].filter((key) => bases.has(key)).sort();
  const found = await pMap(shared, (key) => compareVariant(entities, bases.get(key)!, heads.get(key)!), {
    concurrency: CONCURRENT_MODULES,
  });
  const rank = ({ direction }: PerformanceDifference) => (direction === 'regression' ? 0 : 1);
  const size = ({ percent }: PerformanceDifference) => Math.abs(percent ?? Number.MAX_VALUE);
  return found.flat().sort((a, b) => rank(a) - rank(b) || size(b) - size(a));
}

function byModuleAndVariant(runs: readonly StoredRun[]): Map<string, StoredRun[]> {
  const measured = runs.filter(({ measurements }) => measurements?.points);
  return groupBy(measured, (run) => run.module + variantKey(run));
}

async function compareVariant(
  entities: EntityStore,
  base: StoredRun[],
  head: StoredRun[],
): Promise<PerformanceDifference[]> {
  const { module, branch, target, abi } = head[0]!;
  const [before, after, history] = await Promise.all([
    readSpreads(entities, base),
    readSpreads(entities, head),
    readHistory(entities, base[0]!, head[0]!),
  ]);
  return [...after].flatMap(([id, { measure, spread: now }]) => {
    const old = before.get(id)?.spread;
    if (!old || !hasDirection(measure.regressionMode)) return [];
    const { tolerance, changes = [] } = history.series.get(id) ?? {};
    const between = changes.filter(({ place, confirmed }) => confirmed && history.between.has(place.key));
    const [first, last] = [between[0], between.at(-1)];
    const common = { module, branch, target, abi, ...measure };
    // A change point rests on many builds, so it shows a step that two builds alone could not.
    if (first && last && between.every(({ direction }) => direction === first.direction)) {
      return [{ ...common, ...shiftOf(first.before, last.after, measure.regressionMode), build: first.build }];
    }
    return differs(old, now, tolerance)
      ? [{ ...common, ...shiftOf(old.median, now.median, measure.regressionMode) }]
      : [];
  });
}

/** By the ID of the series, with the measure of its last run. */
async function readSpreads(entities: EntityStore, runs: readonly StoredRun[]) {
  const series = new Map<string, { measure: Measure; spread: Spread }>();
  for (const [id, samples] of groupBy((await readRunSamples(entities, runs)).flat(), (sample) => sample.id)) {
    series.set(id, { measure: samples.at(-1)!.measure, spread: foldSpreads(samples.map(({ spread }) => spread)) });
  }
  return series;
}

/** `between` has the keys of the builds after the base's, up to the head's, if both are in the series. */
async function readHistory(entities: EntityStore, base: StoredRun, head: StoredRun) {
  const track = findTrack((await getMeasuredState(entities, head.module)).tracks, head);
  const [series, segments] = await Promise.all([
    readList<StoredSeries>(entities, track?.series),
    readList<Segment>(entities, track?.segments),
  ]);
  const keys = buildsOf(segments).map(({ key }) => key);
  const [from, to] = [keys.indexOf(buildKey(base)), keys.indexOf(buildKey(head))];
  return {
    series: new Map(series.map((entry) => [entry.id, entry])),
    between: new Set(from < 0 ? [] : keys.slice(from + 1, to + 1)),
  };
}
