// Columns that several tables share.
import type { Variant } from '../../shared/model/run';
import { formatVariant } from '../lib/format';
import { pagePaths } from '../lib/paths';
import { Count, CountBar, type Counts } from './badges';
import type { Column } from './table';
import { CaseName, Time } from './text';

/** One column on the page, and one for each part in the CSV. */
export function variantColumns<Row>(variantOf: (row: Row) => Partial<Variant>): Column<Row>[] {
  return [
    {
      header: 'Variant',
      hide: 'narrow',
      narrowText: (row) => formatVariant(variantOf(row)),
      cell: (row) => (
        <span className="muted clip variant" title={formatVariant(variantOf(row))}>
          {formatVariant(variantOf(row))}
        </span>
      ),
    },
    { header: 'Branch', hide: 'always', value: (row) => variantOf(row).branch },
    { header: 'Target', hide: 'always', value: (row) => variantOf(row).target },
    { header: 'ABI', hide: 'always', value: (row) => variantOf(row).abi },
    { header: 'Suite', hide: 'always', value: (row) => variantOf(row).suite },
    { header: 'Brand', hide: 'always', value: (row) => variantOf(row).brand },
    { header: 'Keys', hide: 'always', value: (row) => variantOf(row).keys },
  ];
}

export const COUNT_COLUMNS: Column<Counts>[] = [
  { header: 'Results', hide: 'narrow', cell: (counts) => <CountBar counts={counts} /> },
  {
    header: 'Failed',
    numeric: true,
    value: (row) => row.failCount,
    cell: (row) => <Count value={row.failCount} tone="bad" />,
  },
  {
    header: 'Flaky',
    numeric: true,
    hide: 'narrow',
    value: (row) => row.flakyCount,
    cell: (row) => <Count value={row.flakyCount ?? 0} tone="warn" />,
  },
  { header: 'Passed', numeric: true, hide: 'narrow', value: (row) => row.passCount - (row.flakyCount ?? 0) },
  {
    header: 'Skipped',
    numeric: true,
    hide: 'narrow',
    value: (row) => row.skipCount,
    cell: (row) => <Count value={row.skipCount ?? 0} />,
  },
];

export function timeColumn<Row>(header: string, timeOf: (row: Row) => string): Column<Row> {
  return {
    header,
    value: timeOf,
    cell: (row) => (
      <span className="muted">
        <Time iso={timeOf(row)} />
      </span>
    ),
  };
}

export const MODULE_COLUMN: Column<{ module: string }> = {
  header: 'Module',
  hide: 'narrow',
  narrowText: (row) => row.module,
  value: (row) => row.module,
  cell: ({ module }) => (
    <a className="plain clip variant" href={pagePaths.module(module)} title={module}>
      {module}
    </a>
  ),
};

/** A link to a case, over the start of its failure message. */
export function CaseCell({ name, href, message }: { name: string; href: string; message?: string }) {
  return (
    <>
      <a className="plain" href={href}>
        <CaseName name={name} />
      </a>
      {message && (
        <small className="clip" title={message}>
          {message}
        </small>
      )}
    </>
  );
}
