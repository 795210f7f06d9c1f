import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/performance';
import { pickFields } from '../../../model/api/pick';
import { NotFound } from '../../../model/errors';
import { ChangePoint, Measure } from '../../../model/measurements';
import { matchesVariant, type Variant } from '../../../model/run';
import { hasWords, searchWords } from '../../../model/search';
import { isoTimeOf } from '../../../model/upload';
import type { EntityStore } from '../../../storage/entity-store';
import { cursorOf, offsetOf, pageOfList } from '../../../storage/paging';
import { requireRun, requireTest, type RunRef } from '../../runs';
import { summarizePoint } from '../rules/points';
import type { TrackedSeries } from '../rules/series';
import { distributionOf } from '../rules/spread';
import { standingOf } from '../rules/standing';
import { readList } from '../store/lists';
import { getTracks, listMeasuredTests, type Track } from '../store/measured-test';
import { getPoint } from '../store/point';
import { readBuilds, readSamples } from '../store/segments';
import { readSeries, suffixOf, type StoredPoint } from '../store/series';

const VALUES_PER_PAGE = 100_000;

/** A module's tracks on the variants that match. */
export async function findTracks(
  entities: EntityStore,
  module: string,
  filter: Partial<Variant> = {},
): Promise<Track[]> {
  const tracks = await getTracks(entities, module);
  if (tracks.length === 0) await requireTest(entities, module);
  return tracks.filter(({ variant }) => matchesVariant(filter, variant));
}

function describeSeries(series: TrackedSeries, variant: Variant): api.Series {
  const { id, measure, latest, changes, stopped = false } = series;
  return {
    id,
    ...pickFields(Measure, measure),
    ...variant,
    latest: { build: latest.build, median: latest.median },
    changes: changes.map((change) => pickFields(ChangePoint, change)),
    standing: standingOf(series),
    stopped,
  };
}

async function requirePoint(entities: EntityStore, params: RunRef & { point: string }) {
  const [, point] = await Promise.all([
    requireRun(entities, params.module, params.id),
    getPoint(entities, params, params.point),
  ]);
  if (!point) throw new NotFound('profiling point in this run with the ID', params.point);
  return point;
}

function matcher({ search, changed }: { search?: string; changed?: boolean }): (series: TrackedSeries) => boolean {
  const isWanted = hasWords(searchWords(search));
  const textOf = ({ measure }: TrackedSeries) =>
    [measure.point, measure.case, measure.label, ...measure.options].join(' ');
  return (series) => (!changed || series.changes.length > 0) && isWanted(textOf(series));
}

export const performanceRoutes: Route[] = [
  route(api.listMeasuredTests, ({ query }, { entities }) => listMeasuredTests(entities, query)),

  route(api.listSeries, async ({ params, query }, { entities }) => {
    const tracks = await findTracks(entities, params.module, query);
    const lists = await readSeries(
      entities,
      tracks.map(({ series }) => series),
    );
    const rows = tracks.flatMap(({ variant }, at) =>
      lists[at]!.filter(matcher(query)).map((series) => describeSeries(series, variant)),
    );
    return pageOfList(rows, query);
  }),

  route(api.getSeries, async ({ params: { module, id }, query }, { entities }) => {
    const track = (await findTracks(entities, module)).find((each) => id.endsWith(suffixOf(each)));
    const [[list = []], [builds = []]] = await Promise.all([
      readSeries(entities, [track?.series]),
      readBuilds(entities, [track?.segments]),
    ]);
    const series = list.find((entry) => entry.id === id);
    if (!track || !series) throw new NotFound(`series of ${module} with the ID`, id);
    const end = query.cursor ? offsetOf(query.cursor) : builds.length;
    const start = Math.max(end - query.limit, 0);
    const [samples] = await readSamples(entities, builds.slice(start, end), [id]);
    return {
      ...describeSeries(series, track.variant),
      builds: samples!.map(({ name, runId, place, spread }) => ({
        build: name,
        runId,
        startedAt: isoTimeOf(place.startedAt),
        ...spread,
      })),
      nextCursor: start > 0 ? cursorOf(String(start)) : undefined,
    };
  }),

  route(api.listPoints, async ({ params, query }, { entities }) => {
    const run = await requireRun(entities, params.module, params.id);
    const points = await readList<StoredPoint>(entities, run.measurements?.points);
    return pageOfList(
      points.map((point) => pickFields(api.RunPoint, point)),
      query,
    );
  }),

  route(api.getPoint, async ({ params, query }, { entities }) => {
    const { header, values, labels } = await requirePoint(entities, params);
    const point = summarizePoint(header, values, labels);
    return {
      ...pickFields(api.RunPoint, point),
      ...distributionOf(values, query.trim),
      line: point.labels?.map(([label, spread]) => ({ label, ...spread })),
    };
  }),

  route(api.getPointValues, async ({ params, query }, { entities }) => {
    const { values, labels } = await requirePoint(entities, params);
    const start = offsetOf(query.cursor);
    const end = start + VALUES_PER_PAGE;
    return {
      values: [...values.subarray(start, end)],
      labels: labels.slice(start, end),
      nextCursor: end < values.length ? cursorOf(String(end)) : undefined,
    };
  }),
];
