import { inBatches } from '../../../model/lists';
import type { Measure } from '../../../model/measurements';
import { notifiedBuild } from '../../../model/notification';
import { positionsIn } from '../rules/build-positions';
import { windowsOf, type Window } from '../rules/change-points/windows';
import { findChanges, hasEvidence, recognize, toleranceOf, type PlacedChange, type Sample } from '../rules/series';
import { addList, readList } from '../store/lists';
import type { Track } from '../store/measured-test';
import { buildsOf, readSamples, SERIES_IN_SHARD, type Segment, type StoredBuild } from '../store/segments';
import type { StoredSeries } from '../store/series';
import { updateHistory, type History } from './history';
import { levelChanges } from './level-changes';
import { tellOfRegressions, withdrawRegressions } from './regression-notices';
import type { TrackUpdate, UpdatedTrack } from './update';

export async function updateSeries(update: TrackUpdate, old: Track): Promise<UpdatedTrack & { hasNews?: boolean }> {
  const { services, blocks, state } = update;
  const history = await updateHistory(update, await readList<Segment>(services.entities, old.segments));
  if (!history) return { track: old };
  await blocks.flush();
  const builds = buildsOf(history.segments);
  const stored = await readList<StoredSeries>(services.entities, old.series);
  const { withdrawn, reopened, series: known } = await withdrawRegressions(update, old.variant, stored);
  for (const id of reopened) if (!history.touched.has(id)) history.touched.set(id, undefined);
  const series = await reviewAll(update, known, history, builds);
  const track: Track = {
    ...old,
    segments: addList(blocks, history.segments),
    series: addList(blocks, series),
    seriesCount: series.length,
    regressionCount: series.filter(({ changes }) => changes.at(-1)?.direction === 'regression').length,
  };
  const news = levelChanges(old.variant, series, ({ foundIn }) => foundIn > state.version);
  const notification = tellOfRegressions(update, old.variant, series, () => notifiedBuild(builds.at(-1)!.runs[0]!));
  return { track, notification, withdrawn, hasNews: news.length > 0 };
}

/** Searches the series that the update touched, a shard's worth at a time, and answers with all of them by name. */
async function reviewAll(
  { services, state }: TrackUpdate,
  stored: readonly StoredSeries[],
  { touched, added }: History,
  builds: readonly StoredBuild[],
): Promise<StoredSeries[]> {
  const all = new Map(stored.map((series) => [series.id, series]));
  const [newest, ...older] = windowsOf(builds.length);
  const gainedRuns = ({ from, to }: Window) =>
    builds.slice(from, to).some(({ runs }) => runs.some(({ id }) => added.has(id)));
  const review = reviewer(builds, state.version + 1);
  for (const window of [newest!, ...older.filter(gainedRuns)]) {
    const searched = builds.slice(window.start, window.end);
    for (const batch of inBatches([...touched.keys()].sort(), SERIES_IN_SHARD)) {
      for (const [at, samples] of (await readSamples(services.entities, searched, batch)).entries()) {
        const id = batch[at]!;
        const old = all.get(id);
        const measure = touched.get(id) ?? old?.measure;
        const isMeasured = samples.length > 0;
        if (window === newest && measure && isMeasured) all.set(id, review.newest(id, measure, samples, window, old));
        else if (window === newest) all.delete(id);
        else if (old && isMeasured) all.set(id, review.older(old, samples, window));
      }
    }
  }
  return [...all.values()].sort(byName);
}

function reviewer(builds: readonly StoredBuild[], version: number) {
  const positionOf = positionsIn(builds);
  const isIn = ({ from, to }: Window, { place }: PlacedChange) => positionOf(place) >= from && positionOf(place) < to;
  const exists = ({ place }: PlacedChange) => builds[positionOf(place)]?.key === place.key;
  return {
    newest(id: string, measure: Measure, samples: Sample[], window: Window, old?: StoredSeries): StoredSeries {
      const { name, spread, mode, place } = samples.at(-1)!;
      const found = findChanges(samples, version).filter((change) => isIn(window, change));
      const seen = old?.sightings.filter((sighting) => hasEvidence(sighting, samples, positionOf)) ?? [];
      const { changes, sightings } = recognize(found, seen, place, positionOf);
      const kept = mode === old?.measure.regressionMode ? old.changes : [];
      return {
        id,
        measure: { ...measure, regressionMode: mode },
        latest: { build: name, median: spread.median },
        changes: [...kept.filter((change) => !isIn(window, change) && exists(change)), ...changes],
        sightings: sightings.filter(({ newest }) => positionOf(newest) >= window.from),
        tolerance: toleranceOf(samples),
      };
    },

    /** A change so far back is history, and no news. */
    older(series: StoredSeries, samples: Sample[], window: Window): StoredSeries {
      const mode = series.measure.regressionMode;
      const found = findChanges([...samples.slice(0, -1), { ...samples.at(-1)!, mode }], 0);
      const changes = [
        ...series.changes.filter((change) => !isIn(window, change)),
        ...found.filter((change) => isIn(window, change)),
      ];
      return { ...series, changes: changes.sort((a, b) => positionOf(a.place) - positionOf(b.place)) };
    },
  };
}

/** Labels are mostly sizes, so 64 comes before 128. */
const { compare } = new Intl.Collator('en', { numeric: true });

function byName({ id, measure }: StoredSeries, other: StoredSeries): number {
  const { point, case: testCase = '', pointId, label = '' } = other.measure;
  return (
    compare(measure.point, point) ||
    compare(measure.case ?? '', testCase) ||
    compare(measure.pointId, pointId) ||
    compare(measure.label ?? '', label) ||
    compare(id, other.id)
  );
}
