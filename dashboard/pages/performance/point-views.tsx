import { getPoint, getPointValues, type PointDetail } from '../../../shared/model/api/performance';
import type { Spread } from '../../../shared/model/measurements';
import { unitOf } from '../../../shared/model/point-unit';
import { formatAmount, formatTicks, roundTo, unitNote } from '../../charts/amounts';
import { Bars, Legend, MedianLine, Rules, type Rule } from '../../charts/marks';
import { Plot } from '../../charts/plot';
import { CsvButton, Select, Tabs } from '../../components/controls';
import { Card, Stat, Stats } from '../../components/page';
import { amountColumn, spreadColumns, spreadFacts, unitColumn } from '../../components/series';
import { Empty, Loaded } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { call, useApi } from '../../lib/api';
import type { CsvValue } from '../../lib/csv';
import { formatCount, formatShare } from '../../lib/format';
import { navigate, useChoice, withParams } from '../../lib/location';

const TRIMS = ['1', '2', '5'] as const;
const TRIM_OPTIONS = [
  { value: '', label: 'All values' },
  ...TRIMS.map((value) => ({ value, label: `Without ${value}% at each end` })),
];
const MARKED_PERCENTILES = [50, 90, 99];
const CHART_PX = 390;

type PointName = { module: string; id: string; point: string };
type Labeled = NonNullable<PointDetail['line']>;

const percentileColumns = (unit: string): Column<PointDetail['percentiles'][number]>[] => [
  { header: 'Percentile', value: ({ percentile }) => percentile },
  amountColumn('Value', unit, ({ value }) => value),
  unitColumn(unit),
];
const labelColumns = (unit: string): Column<Labeled[number]>[] => [
  { header: 'Label', wide: true, value: ({ label }) => label },
  ...spreadColumns(unit),
];

async function readValues(params: PointName): Promise<CsvValue[][]> {
  const rows: CsvValue[][] = [['Label', 'Value']];
  let cursor: string | undefined;
  do {
    const page = await call(getPointValues, { params, query: { cursor } });
    for (const [at, value] of page.values.entries()) rows.push([page.labels[at], value]);
    cursor = page.nextCursor;
  } while (cursor);
  return rows;
}

export function PointViews(params: PointName) {
  const trim = useChoice('trim', TRIMS) ?? '';
  const wantsHistogram = useChoice('values', ['histogram']) === 'histogram';
  const query = useApi(getPoint, { params, query: { trim: Number(trim) } }, { keepPrevious: true });
  return (
    <Loaded query={query}>
      {(point) => {
        if (!point.spread) return <Empty title="This point has no values" />;
        const line = wantsHistogram ? undefined : point.line;
        const views = [
          { label: 'Line', href: withParams({ values: undefined }), current: !wantsHistogram },
          { label: 'Histogram', href: withParams({ values: 'histogram' }), current: wantsHistogram },
        ];
        const setTrim = (next: string) => navigate(withParams({ trim: next }));
        const tools = (
          <>
            {!line && <Select label="Outliers" value={trim} options={TRIM_OPTIONS} onChange={setTrim} />}
            <CsvButton name={['Values', unitOf(point)].filter(Boolean).join(' in ')} rows={() => readValues(params)} />
          </>
        );
        return (
          <>
            <SpreadStats spread={point.spread} unit={unitOf(point)} />
            <div className="with-aside">
              <Card
                title="Histogram"
                heading={point.line && <Tabs pills label="Kind of chart" tabs={views} />}
                tools={tools}
              >
                {line ? <LabelLine point={point} line={line} /> : <Histogram point={point} />}
              </Card>
              <Table
                title="Percentiles"
                rows={point.percentiles}
                columns={percentileColumns(unitOf(point))}
                rowKey={(row) => String(row.percentile)}
              />
            </div>
            {point.line && (
              <Table
                title="Labels"
                rows={point.line}
                columns={labelColumns(unitOf(point))}
                rowKey={({ label }) => label}
              />
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function SpreadStats({ spread, unit }: { spread: Spread; unit: string }) {
  return (
    <Stats>
      <Stat label="Median" value={formatAmount(spread.median, unit)} note={unitNote(unit)} />
      <Stat label="Minimum" value={formatAmount(spread.min, unit)} />
      <Stat label="Maximum" value={formatAmount(spread.max, unit)} />
      <Stat label="Values" value={formatCount(spread.count)} />
    </Stats>
  );
}

function LabelLine({ point, line }: { point: PointDetail; line: Labeled }) {
  return (
    <>
      <Plot
        label={`${point.name} by label`}
        count={line.length}
        unit={unitOf(point)}
        values={line.flatMap(({ p25, p75 }) => [p25, p75])}
        height={CHART_PX}
        labelOf={(at) => line[at]!.label}
        readoutOf={(at) => ({ title: line[at]!.label, facts: spreadFacts(line[at]!, unitOf(point)) })}
      >
        {(frame) => <MedianLine frame={frame} spreads={line} />}
      </Plot>
      <Legend
        keys={[
          ['line', `Median of ${unitNote(point.yLabel) || 'the values'}`],
          ['band', 'Middle half'],
        ]}
      >
        {point.xLabel}
      </Legend>
    </>
  );
}

function Histogram({ point }: { point: PointDetail }) {
  const { name, histogram, percentiles } = point;
  const unit = unitOf(point);
  const counts = histogram.map(({ count }) => count);
  const total = counts.reduce((sum, count) => sum + count);
  const [low, high] = [histogram[0]!.from, histogram.at(-1)!.to];
  const labels = formatTicks(
    histogram.map(({ from, to }) => roundTo((to - from) / 2, (from + to) / 2)),
    unit,
  );
  const rules = percentiles
    .filter(({ percentile, value }) => MARKED_PERCENTILES.includes(percentile) && low < high && value <= high)
    .map(({ percentile, value }): Rule => ({
      at: ((value - low) / (high - low)) * histogram.length - 0.5,
      text: `p${percentile}`,
      tone: 'neutral',
    }));
  return (
    <>
      <Plot
        label={`Histogram of ${name}`}
        count={histogram.length}
        // Up to at least 8, so that the axis counts in whole numbers.
        values={[0, 8, ...counts]}
        height={CHART_PX}
        labelOf={(at) => labels[at]!}
        readoutOf={(at) => ({
          title: `${formatAmount(histogram[at]!.from, unit)} to ${formatAmount(histogram[at]!.to, unit)}`,
          facts: [
            ['Values', formatCount(counts[at]!)],
            ['Share', formatShare(counts[at]!, total)],
          ],
        })}
      >
        {(frame) => (
          <>
            <Bars frame={frame} values={counts} />
            <Rules frame={frame} rules={rules} />
          </>
        )}
      </Plot>
      <Legend keys={[['bar', 'Number of values']]}>{unitNote(unit)}</Legend>
    </>
  );
}
