import { ChartLine } from 'lucide-react';
import { listSeries, type Series } from '../../../shared/model/api/performance';
import { listRuns } from '../../../shared/model/api/runs';
import { namedByKey, variantKey } from '../../../shared/model/run';
import { formatAmount, unitNote } from '../../charts/amounts';
import { RangeChoice } from '../../charts/range';
import { Badge } from '../../components/badges';
import { variantColumns } from '../../components/columns';
import { CsvButton, Select, Tabs } from '../../components/controls';
import { Card } from '../../components/page';
import { SearchBox } from '../../components/search-box';
import { describeShift, nameOfSeries, toneOfShift } from '../../components/series';
import { Empty, Loaded } from '../../components/states';
import { csvRows, type Column } from '../../components/table';
import { useAll, useApi } from '../../lib/api';
import { formatBuild, formatCount, formatVariant } from '../../lib/format';
import { navigate, useChoice, useParam, withParams } from '../../lib/location';
import { searchItems } from '../../lib/search';
import { SeriesChart } from './series-chart';
import { useSeries } from './use-series';

/** Each chart is a request. Twelve fill rows of two, three or four. */
const CHARTS_A_PAGE = 12;
const VIEWS = ['regression', 'improvement', 'stopped'] as const;

const stateOf = (series: Series) => (series.stopped ? 'stopped' : series.standing?.direction);
const rankOf = (series: Series) => ['regression', 'improvement', undefined, 'stopped'].indexOf(stateOf(series));
const sizeOf = (series: Series) => Math.abs(series.standing?.percent ?? 0);
const byName = new Intl.Collator('en', { numeric: true }).compare;

function worstFirst(left: Series, right: Series): number {
  return (
    rankOf(left) - rankOf(right) || sizeOf(right) - sizeOf(left) || byName(nameOfSeries(left), nameOfSeries(right))
  );
}

const CSV_COLUMNS: Column<Series>[] = [
  { header: 'Series', value: nameOfSeries },
  ...variantColumns((series: Series) => series),
  { header: 'Unit', value: (series) => series.unit },
  { header: 'Newest build', value: (series) => series.latest.build },
  { header: 'Median', value: (series) => series.latest.median },
  { header: 'Standing', value: stateOf },
  { header: 'Percent', value: (series) => series.standing?.percent ?? undefined },
  { header: 'Since build', value: (series) => series.standing?.build },
];

export function Trends({ module }: { module: string }) {
  const series = useAll(listSeries, { params: { module } });
  return (
    <Loaded query={series}>
      {(all) => (all.length === 0 ? <NoTrends module={module} /> : <TrendWall module={module} all={all} />)}
    </Loaded>
  );
}

function TrendWall({ module, all }: { module: string; all: Series[] }) {
  const [search] = useParam('q');
  const [variant] = useParam('variant');
  const view = useChoice('show', VIEWS);
  const variants = new Map(all.map((series) => [variantKey(series), formatVariant(series)]));
  const found = searchItems(variant ? namedByKey(all, variant) : all, search, nameOfSeries);
  const matching = (show?: string) => found.filter((series) => !show || stateOf(series) === show);
  const shown = matching(view).sort(worstFirst);
  const tabOf = (label: string, show?: string) => ({
    label,
    href: withParams({ show, page: undefined }),
    current: show === view,
    count: matching(show).length,
  });
  return (
    <>
      <div className="row">
        <Tabs
          pills
          label="Series by where they stand"
          tabs={[
            tabOf('All'),
            tabOf('Regressed', 'regression'),
            tabOf('Improved', 'improvement'),
            tabOf('Stopped', 'stopped'),
          ]}
        />
        <div className="card-tools">
          <SearchBox
            label="Search series"
            value={search}
            onChange={(q) => navigate(withParams({ q, page: undefined }), { replace: true })}
          />
          <Select
            label="Variant"
            value={variant}
            options={[
              { value: '', label: 'All variants' },
              ...[...variants].map(([value, label]) => ({ value, label })),
            ]}
            onChange={(key) => navigate(withParams({ variant: key, page: undefined }))}
          />
          <RangeChoice />
          <CsvButton name="Series" rows={() => csvRows(CSV_COLUMNS, shown)} />
        </div>
      </div>
      {shown.length === 0 ? <Empty title="No series matches" /> : <ChartPage module={module} series={shown} />}
    </>
  );
}

function ChartPage({ module, series }: { module: string; series: Series[] }) {
  const lastPage = Math.ceil(series.length / CHARTS_A_PAGE);
  const page = Math.max(1, Math.min(lastPage, parseInt(useParam('page')[0]) || 1));
  const first = (page - 1) * CHARTS_A_PAGE;
  const shown = series.slice(first, first + CHARTS_A_PAGE);
  const linkTo = (other: number, text: string) => (
    <a className="button" href={withParams({ page: String(other) })} onClick={() => scrollTo(0, 0)}>
      {text}
    </a>
  );
  return (
    <>
      <div className="chart-wall">
        {shown.map((each) => (
          <SeriesCard key={each.id} module={module} series={each} />
        ))}
      </div>
      {lastPage > 1 && (
        <nav className="row chart-pages" aria-label="Pages of series">
          {page > 1 && linkTo(page - 1, 'Previous')}
          <span className="muted">
            {formatCount(first + 1)} to {formatCount(first + shown.length)} of {formatCount(series.length)}
          </span>
          {page < lastPage && linkTo(page + 1, 'Next')}
        </nav>
      )}
    </>
  );
}

function SeriesCard({ module, series }: { module: string; series: Series }) {
  const withBuilds = useSeries(module, series.id);
  const change = series.standing;
  return (
    <section className="card series-card">
      <h2>
        <a className="plain" href={withParams({ series: series.id })}>
          {nameOfSeries(series)}
        </a>
      </h2>
      <small className="clip">{formatVariant(series)}</small>
      <div className="row series-level">
        <strong>{formatAmount(series.latest.median, series.unit)}</strong>
        <small className="clip grow">{unitNote(series.unit)}</small>
        {series.stopped && (
          <Badge tone="warn">
            <span className="clip">not run since {formatBuild(series.latest.build)}</span>
          </Badge>
        )}
        {change && !series.stopped && (
          <Badge tone={toneOfShift(change)} title={describeShift(change)}>
            <span className="clip">
              {change.direction === 'regression' ? 'regressed' : 'improved'} in {formatBuild(change.build)}
            </span>
          </Badge>
        )}
      </div>
      <div className="series-plot">
        <Loaded query={withBuilds}>{(loaded) => <SeriesChart series={loaded} height={170} />}</Loaded>
      </div>
    </section>
  );
}

function NoTrends({ module }: { module: string }) {
  const run = useApi(listRuns, { params: { module } }).data?.items.find((each) => each.profilingPointCount > 0);
  return (
    <Card>
      <Empty icon={ChartLine} title="This module has no trends">
        <p>Trends are made from the profiling points of postsubmit runs, by the alert job.</p>
        {run && <a href={withParams({ run: run.id })}>See the points of its newest run that has any</a>}
      </Empty>
    </Card>
  );
}
