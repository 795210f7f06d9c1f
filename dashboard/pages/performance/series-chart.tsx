import { CalendarX } from 'lucide-react';
import type { SeriesBuild } from '../../../shared/model/api/performance';
import { Boxes, MedianLine, Rules, type Rule } from '../../charts/marks';
import { Plot, type Readout } from '../../charts/plot';
import { describeShift, nameOfSeries, spreadFacts, toneOfShift } from '../../components/series';
import { Empty } from '../../components/states';
import { formatBuild, formatDay, formatTime, formatVariant } from '../../lib/format';
import { navigate, withParams } from '../../lib/location';
import type { SeriesWithBuilds } from './use-series';

export function pathOfValues({ pointId }: { pointId: string }, { runId }: { runId: string }): string {
  return withParams({ run: runId, point: pointId });
}

export function SeriesChart({ series, boxes, height }: { series: SeriesWithBuilds; boxes?: boolean; height: number }) {
  const { builds } = series;
  if (builds.length === 0) return <Empty icon={CalendarX} title="No build in this range" />;
  const changes = new Map(series.changes.map((change) => [change.runId, change]));
  const rules = builds.flatMap(({ runId }, at): Rule[] => {
    const change = changes.get(runId);
    // Between the last build at the old level and the first at the new.
    return change ? [{ at: at - 0.5, text: describeShift(change), tone: toneOfShift(change) }] : [];
  });
  function readoutOf(build: SeriesBuild): Readout {
    const change = changes.get(build.runId);
    const facts = spreadFacts(build, series.unit);
    if (change) facts.push(['Change', describeShift(change)]);
    return { title: `Build ${formatBuild(build.build)}`, facts: [...facts, ['Started', formatTime(build.startedAt)]] };
  }
  return (
    <Plot
      label={`${nameOfSeries(series)} by build, on ${formatVariant(series)}`}
      count={builds.length}
      values={builds.flatMap((build) => (boxes ? [build.min, build.max] : [build.p25, build.p75]))}
      height={height}
      unit={series.unit}
      labelOf={(at) => formatDay(builds[at]!.startedAt)}
      readoutOf={(at) => readoutOf(builds[at]!)}
      onOpen={(at) => navigate(pathOfValues(series, builds[at]!))}
    >
      {(frame) => (
        <>
          {boxes ? <Boxes frame={frame} spreads={builds} /> : <MedianLine frame={frame} spreads={builds} />}
          <Rules frame={frame} rules={rules} />
        </>
      )}
    </Plot>
  );
}
