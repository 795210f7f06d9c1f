import pMap from 'p-map';
import { groupBy } from '../../model/lists';
import type { Measure, PerformanceDifference, Spread } from '../../model/measurements';
import { buildKey, variantKey, variantOf } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import type { StoredRun } from '../runs';
import { differenceOf, hasDirection } from './rules/series';
import { foldSpreads } from './rules/spread';
import { findTrack, getTracks } from './store/measured-test';
import { readBuilds } from './store/segments';
import { readRunSamples, readSeries, suffixOf } from './store/series';

const CONCURRENT_MODULES = 8;

/**
 * The series that differ between two sets of runs of any modules, regressions first and then by size. Only runs of one
 * module and variant are compared, and only points that say which way is worse unless `withUnknown` is set. Runs without
 * points cost no call.
 */
export async function comparePerformance(
  entities: EntityStore,
  base: readonly StoredRun[],
  head: readonly StoredRun[],
  withUnknown = false,
): Promise<PerformanceDifference[]> {
  const [bases, heads] = [byModuleAndVariant(base), byModuleAndVariant(head)];
  const shared = [...heads.keys()].filter((key) => bases.has(key)).sort();
  const found = await pMap(shared, (key) => compareVariant(entities, bases.get(key)!, heads.get(key)!), {
    concurrency: CONCURRENT_MODULES,
  });
  const rank = ({ direction }: PerformanceDifference) => (direction === 'regression' ? 0 : 1);
  const size = ({ percent }: PerformanceDifference) => Math.abs(percent ?? Number.MAX_VALUE);
  const isJudged = ({ regressionMode: mode }: Measure) => hasDirection(mode) || (withUnknown && mode === 'unknown');
  return found
    .flat()
    .filter(isJudged)
    .sort((a, b) => rank(a) - rank(b) || size(b) - size(a));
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
  const where = { module: head[0]!.module, ...variantOf(head[0]!) };
  const [before, after, history] = await Promise.all([
    readSpreads(entities, base),
    readSpreads(entities, head),
    readHistory(entities, base[0]!, head[0]!),
  ]);
  return [...after].flatMap(([id, { measure, spread: now }]) => {
    const old = before.get(id)?.spread;
    const { tolerance, changes = [] } = history.series.get(id + history.suffix) ?? {};
    const between = changes.filter(({ place }) => history.between.has(place.key));
    const shift = old && differenceOf(old, now, measure.regressionMode, between, tolerance);
    return shift ? [{ ...where, ...measure, ...shift }] : [];
  });
}

/** By the ID of the series without its variant's suffix, with the measure of its last run. */
async function readSpreads(entities: EntityStore, runs: readonly StoredRun[]) {
  const series = new Map<string, { measure: Measure; spread: Spread }>();
  for (const [id, samples] of groupBy((await readRunSamples(entities, runs, '')).flat(), (sample) => sample.id)) {
    series.set(id, { measure: samples.at(-1)!.measure, spread: foldSpreads(samples.map(({ spread }) => spread)) });
  }
  return series;
}

/** `between` has the keys of the builds after the base's, up to the head's, if both are in the series. */
async function readHistory(entities: EntityStore, base: StoredRun, head: StoredRun) {
  const track = findTrack(await getTracks(entities, head.module), head);
  const [[series = []], [builds = []]] = await Promise.all([
    readSeries(entities, [track?.series]),
    readBuilds(entities, [track?.segments]),
  ]);
  const keys = builds.map(({ key }) => key);
  const [from, to] = [keys.indexOf(buildKey(base)), keys.indexOf(buildKey(head))];
  return {
    suffix: track ? suffixOf(track) : '',
    series: new Map(series.map((entry) => [entry.id, entry])),
    between: new Set(from < 0 ? [] : keys.slice(from + 1, to + 1)),
  };
}
