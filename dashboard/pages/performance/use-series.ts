import { useQuery } from '@tanstack/react-query';
import { getSeries, type Series, type SeriesBuild } from '../../../shared/model/api/performance';
import { buildsWithin, DEFAULT_BUILDS, useDateRange, type DateRange } from '../../charts/range';
import { call } from '../../lib/api';

export type SeriesWithBuilds = Series & { builds: SeriesBuild[] };

/** Pages back until the range is covered. Without a range, until the series has a build: it may have ended long ago. */
async function readSeries(params: { module: string; id: string }, range: DateRange | undefined, signal: AbortSignal) {
  const limit = range ? undefined : DEFAULT_BUILDS;
  const read = (cursor?: string) => call(getSeries, { params, query: { limit, cursor } }, { signal });
  const isShort = ([oldest]: SeriesBuild[]) => !oldest || (range && Date.parse(oldest.startedAt) >= range.from);
  let series = await read();
  while (series.nextCursor && isShort(series.builds)) {
    const older = await read(series.nextCursor);
    series = { ...older, builds: [...older.builds, ...series.builds] };
  }
  return { ...series, builds: buildsWithin(series.builds, range) };
}

/** A series with its builds in the date range of the address. */
export function useSeries(module: string, id: string) {
  const range = useDateRange();
  return useQuery<SeriesWithBuilds>({
    queryKey: ['series', module, id, range],
    queryFn: ({ signal }) => readSeries({ module, id }, range, signal),
    staleTime: 5000,
  });
}
