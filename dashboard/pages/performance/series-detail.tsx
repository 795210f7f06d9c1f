import { ArrowLeft } from 'lucide-react';
import type { SeriesBuild } from '../../../shared/model/api/performance';
import type { ChangePoint, RegressionMode } from '../../../shared/model/measurements';
import { marksOf } from '../../../shared/model/run';
import { formatAmount, unitNote } from '../../charts/amounts';
import { Legend } from '../../charts/marks';
import { RangeChoice } from '../../charts/range';
import { timeColumn } from '../../components/columns';
import { Tabs } from '../../components/controls';
import { Card, Stat, Stats } from '../../components/page';
import {
  amountColumn,
  describeShift,
  nameOfSeries,
  ShiftBadge,
  spreadColumns,
  toneOfShift,
  unitColumn,
} from '../../components/series';
import { Empty, Loaded, Notice } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { formatBuild, formatCount, formatVariant } from '../../lib/format';
import { useChoice, withParams } from '../../lib/location';
import { WhatChanged } from '../../components/what-changed';
import { pagePaths } from '../../lib/paths';
import { pathOfValues, SeriesChart } from './series-chart';
import { useSeries, type SeriesWithBuilds } from './use-series';

const BETTER_WHEN: Record<RegressionMode, string> = {
  increasing: 'Lower',
  decreasing: 'Higher',
  unknown: 'Lower (assumed)',
  disabled: 'Not watched',
};

export function SeriesDetail({ module, id }: { module: string; id: string }) {
  const query = useSeries(module, id);
  const boxes = useChoice('view', ['box']) === 'box';
  const views = [
    { label: 'Trend', href: withParams({ view: undefined }), current: !boxes },
    { label: 'Box plots', href: withParams({ view: 'box' }), current: boxes },
  ];
  return (
    <>
      <div className="row">
        <a className="button" href={withParams({ series: undefined, view: undefined })}>
          <ArrowLeft />
          All series
        </a>
        {query.data && <h2>{nameOfSeries(query.data)}</h2>}
        {query.data && <span className="muted wrap">{formatVariant(query.data)}</span>}
        <div className="card-tools">
          <RangeChoice />
        </div>
      </div>
      <Loaded query={query}>
        {(series) => (
          <>
            {series.stopped && (
              <Notice tone="warn">
                This series no longer runs. It was last measured in build {formatBuild(series.latest.build)}.
              </Notice>
            )}
            <SeriesStats series={series} />
            <Card
              heading={<Tabs pills label="Kind of chart" tabs={views} />}
              tools={<small className="wrap">{unitNote(series.unit)}</small>}
            >
              <SeriesChart series={series} boxes={boxes} height={360} />
              <SeriesLegend boxes={boxes} />
            </Card>
            {series.changes.length > 0 && <ChangeTable module={module} series={series} />}
            <WhatChanged
              base={series.changes.at(-1)?.previousBuild}
              head={series.changes.at(-1)?.build}
              branch={series.branch}
              target={series.target}
            />
            <BuildTable series={series} />
          </>
        )}
      </Loaded>
    </>
  );
}

function SeriesStats({ series }: { series: SeriesWithBuilds }) {
  const change = series.standing;
  return (
    <Stats>
      <Stat
        label="Newest median"
        value={formatAmount(series.latest.median, series.unit)}
        note={`Build ${formatBuild(series.latest.build)}`}
      />
      <Stat
        label="Standing"
        value={change ? describeShift(change) : series.changes.length > 0 ? 'Recovered' : 'Steady'}
        tone={change && toneOfShift(change)}
        note={change && `Since build ${formatBuild(change.build)}`}
      />
      <Stat label="Better when" value={BETTER_WHEN[series.regressionMode]} />
      <Stat label="Builds shown" value={formatCount(series.builds.length)} />
    </Stats>
  );
}

function SeriesLegend({ boxes }: { boxes: boolean }) {
  return (
    <Legend
      keys={[
        boxes ? ['box', 'Middle half, and median'] : ['line', 'Median'],
        boxes ? ['whisker', 'Minimum to maximum'] : ['band', 'Middle half'],
        ['worse', 'Regression'],
        ['better', 'Improvement'],
      ]}
    >
      Choose a build to see its values: click, or use the arrow keys and Enter.
    </Legend>
  );
}

function ChangeTable({ module, series }: { module: string; series: SeriesWithBuilds }) {
  const { branch, target, abi } = series;
  function rangeOf({ previousBuild, build }: ChangePoint) {
    const text = `${formatBuild(previousBuild)} → ${formatBuild(build)}`;
    if (!previousBuild || !build) return text;
    const builds = { base: `build:${previousBuild}`, head: `build:${build}` };
    return <a href={pagePaths.compare({ ...builds, module, branch, target, abi, ...marksOf(series) })}>{text}</a>;
  }
  const columns: Column<ChangePoint>[] = [
    { header: 'Between builds', wide: true, cell: rangeOf },
    { header: 'Previous build', hide: 'always', value: (change) => change.previousBuild },
    { header: 'Build', hide: 'always', value: (change) => change.build },
    amountColumn('Before', series.unit, (change) => change.before, 'narrow'),
    amountColumn('After', series.unit, (change) => change.after, 'narrow'),
    {
      header: 'Change',
      numeric: true,
      value: (change) => change.direction,
      cell: (change) => <ShiftBadge shift={change} />,
    },
    { header: 'Percent', hide: 'always', value: (change) => change.percent ?? undefined },
    unitColumn(series.unit),
  ];
  return (
    <Table title="Change points" rows={series.changes.toReversed()} columns={columns} rowKey={({ runId }) => runId} />
  );
}

function BuildTable({ series }: { series: SeriesWithBuilds }) {
  const columns: Column<SeriesBuild>[] = [
    {
      header: 'Build',
      wide: true,
      value: ({ build }) => build,
      cell: (build) => <a href={pathOfValues(series, build)}>{formatBuild(build.build)}</a>,
    },
    { ...timeColumn('Started', (build: SeriesBuild) => build.startedAt), hide: 'narrow' },
    ...spreadColumns(series.unit),
  ];
  return (
    <Table
      title="Builds"
      rows={series.builds.toReversed()}
      columns={columns}
      rowKey={({ runId }) => runId}
      empty={<Empty title="Try a wider range" />}
    />
  );
}
