import { listPerformanceDifferences, type CompareQuery } from '../../../shared/model/api/compare';
import type { PerformanceDifference } from '../../../shared/model/measurements';
import { variantKey } from '../../../shared/model/run';
import { formatAmount } from '../../charts/amounts';
import { MODULE_COLUMN, variantColumns } from '../../components/columns';
import { nameOfSeries, ShiftBadge } from '../../components/series';
import { Empty, Loaded } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { usePages } from '../../lib/api';
import { withQuery } from '../../../shared/model/pages';
import { pagePaths } from '../../lib/paths';

const levelColumn = (header: string, side: 'before' | 'after'): Column<PerformanceDifference> => ({
  header,
  numeric: true,
  hide: 'narrow',
  value: (row) => row[side],
  cell: (row) => formatAmount(row[side], row.unit),
});

const COLUMNS: Column<PerformanceDifference>[] = [
  {
    header: 'Series',
    wide: true,
    value: nameOfSeries,
    cell: (row) => (
      <a
        className="plain"
        href={withQuery(pagePaths.performance(row.module), { q: row.point, variant: variantKey(row) })}
      >
        {nameOfSeries(row)}
      </a>
    ),
  },
  MODULE_COLUMN,
  ...variantColumns((row: PerformanceDifference) => row),
  levelColumn('Base', 'before'),
  levelColumn('Head', 'after'),
  { header: 'Unit', hide: 'always', value: (row) => row.unit },
  { header: 'Change', numeric: true, value: (row) => row.direction, cell: (row) => <ShiftBadge shift={row} /> },
  { header: 'Percent', hide: 'always', value: (row) => row.percent ?? undefined },
];

/** Most builds measure nothing, so it says that no series differs only for one module, to which a change point links. */
export function PerformanceDifferences({ query }: { query: Partial<CompareQuery> }) {
  const differences = usePages(listPerformanceDifferences, { query: { ...query, unknown: true } });
  return (
    <Loaded query={differences}>
      {(rows) =>
        (rows.length > 0 || query.module) && (
          <Table
            title="Performance"
            rows={rows}
            pages={differences}
            columns={COLUMNS}
            empty={<Empty title="No series differs by more than its noise" />}
            rowKey={(row) => JSON.stringify([row.module, variantKey(row), row.pointId, row.label])}
          />
        )
      }
    </Loaded>
  );
}
