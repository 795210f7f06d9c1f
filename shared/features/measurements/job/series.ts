import { inBatches } from '../../../model/lists';
import { notifiedBuild } from '../../../model/notification';
import type { BlockWriter } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { windowsOf, type Window } from '../rules/change-points/windows';
import { levelChanges } from '../rules/level-changes';
import { byName, reviewer } from '../rules/review-series';
import type { TrackedSeries } from '../rules/series';
import { BUILDS_TO_STOP, isRegressed } from '../rules/standing';
import { addList, readList } from '../store/lists';
import type { Track } from '../store/measured-test';
import { buildsOf, readSamples, SERIES_IN_SHARD, type Segment, type StoredBuild } from '../store/segments';
import { addSeries, readSeries, suffixOf } from '../store/series';
import { updateHistory, type History } from './history';
import { tellOfRegressions, withdrawRegressions } from './regressions';
import type { TrackUpdate, UpdatedTrack } from './update';

export async function updateSeries(
  update: TrackUpdate,
  old: Track,
): Promise<UpdatedTrack & { hasNewChanges?: boolean }> {
  const { services, blocks, state } = update;
  const history = await updateHistory(update, await readList<Segment>(services.entities, old.segments), suffixOf(old));
  if (!history) return { track: old };
  await blocks.flush();
  const builds = buildsOf(history.segments);
  const [stored = []] = await readSeries(services.entities, [old.series]);
  const { withdrawn, reopened, series: known } = await withdrawRegressions(update, old.variant, stored);
  for (const id of reopened) if (!history.touched.has(id)) history.touched.set(id, undefined);
  const series = await reviewAll(update, known, history, builds);
  const segments = addList(blocks, history.segments);
  const track = await withSeries(services.entities, blocks, { ...old, segments }, series, builds);
  const newChanges = levelChanges(old.variant, series, ({ foundIn }) => foundIn > state.version);
  const notification = tellOfRegressions(update, old.variant, series, () => notifiedBuild(builds.at(-1)!.runs[0]!));
  return { track, notification, withdrawn, hasNewChanges: newChanges.length > 0 };
}

/** Stores the series, each with whether it has stopped, and counts them. */
export async function withSeries(
  entities: EntityStore,
  blocks: BlockWriter,
  track: Track,
  reviewed: readonly TrackedSeries[],
  builds: readonly StoredBuild[],
): Promise<Track> {
  const ids = reviewed.map(({ id }) => id);
  const recent = await readSamples(entities, builds.slice(-BUILDS_TO_STOP), ids);
  const series = reviewed.map((each, at) => ({ ...each, stopped: recent[at]!.length === 0 || undefined }));
  return {
    ...track,
    series: addSeries(blocks, series),
    seriesCount: series.length,
    regressionCount: series.filter(isRegressed).length,
    stoppedCount: series.filter(({ stopped }) => stopped).length,
  };
}

/** Searches the series that the update touched, a shard's worth at a time, and answers with all of them by name. */
async function reviewAll(
  { services, state }: TrackUpdate,
  stored: readonly TrackedSeries[],
  { touched, added }: History,
  builds: readonly StoredBuild[],
): Promise<TrackedSeries[]> {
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
