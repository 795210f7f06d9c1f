import { useState, type ReactNode } from 'react';
import type { CsvValue } from '../lib/csv';
import { formatCount } from '../lib/format';
import { CsvButton } from './controls';
import { Card } from './page';
import { Empty } from './states';

/** Rows drawn at first, and added by each "Show more". */
const ROWS_AT_A_TIME = 100;

export interface Column<Row> {
  header: string;
  /** What the CSV holds and, without `cell`, what is shown. A column without it is not exported. */
  value?(row: Row): CsvValue;
  cell?(row: Row): ReactNode;
  numeric?: boolean;
  /** Takes the spare width, and wraps. */
  wide?: boolean;
  /** `narrow`: not shown on a narrow screen. `always`: only exported. `header`: the heading is for screen readers. */
  hide?: 'narrow' | 'always' | 'header';
  /** For a column that tells rows apart: what a narrow screen, which hides it, shows under the row's main cell. */
  narrowText?(row: Row): ReactNode;
  /** Badges or a button that another page has too: without a visible heading, and not on a narrow screen. */
  extra?: boolean;
}

/** The result of `usePages`. */
export interface Pages<Row> {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  /** The rows are still those of an earlier request. */
  isPlaceholderData: boolean;
  fetchNextPage(): unknown;
  loadAll(): Promise<Row[]>;
}

export interface TableProps<Row> {
  /** The heading, and the name of the CSV file. */
  title: string;
  /** Stands in for the title at the head of the card. */
  heading?: ReactNode;
  rows: readonly Row[];
  columns: readonly Column<Row>[];
  rowKey(row: Row): string;
  /** Joins the rows that are one to a reader, on the page and in the export. */
  fold?(rows: readonly Row[]): Row[];
  /** Where `rows` is the start of a longer list. The export then holds all of it. */
  pages?: Pages<Row>;
  tools?: ReactNode;
  /** Between the tools and the rows, where it is seen however many those are. */
  notice?: ReactNode;
  /** Shown in place of a table without rows. */
  empty?: ReactNode;
}

export function csvRows<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): CsvValue[][] {
  const exported = columns.filter((column) => column.value);
  return [exported.map(({ header }) => header), ...rows.map((row) => exported.map((column) => column.value!(row)))];
}

/** A card with a table and its export. */
export function Table<Row>(props: TableProps<Row>) {
  const { title, heading, columns, rowKey, fold = (all) => all, pages, tools, notice, empty } = props;
  const rows = fold(props.rows);
  const [limit, setLimit] = useState(ROWS_AT_A_TIME);
  const shown = columns.filter((column) => column.hide !== 'always');
  const notes = columns.filter((column) => column.narrowText);
  const onNarrow = shown.filter(({ hide, extra }) => hide !== 'narrow' && !extra);
  const mainColumn = onNarrow.find(({ wide }) => wide) ?? onNarrow.at(-1);
  const exportRows = async () =>
    csvRows(columns, pages?.hasNextPage || pages?.isPlaceholderData ? fold(await pages.loadAll()) : rows);
  function showMore() {
    if (rows.length <= limit) pages?.fetchNextPage();
    setLimit(Math.min(limit, rows.length) + ROWS_AT_A_TIME);
  }
  const allTools = (
    <>
      {tools}
      {rows.length > 0 && <CsvButton name={title} rows={exportRows} />}
    </>
  );
  return (
    <Card flush title={title} heading={heading} tools={allTools}>
      {notice}
      {rows.length === 0 ? (
        (empty ?? <Empty title="Nothing to show" />)
      ) : (
        <div className="table-scroll" tabIndex={0} role="group" aria-label={title}>
          <table aria-label={title}>
            <thead>
              <tr>
                {shown.map((column, at) => (
                  <th key={at} scope="col" className={classOf(column)}>
                    {column.hide === 'header' || column.extra ? (
                      <span className="visually-hidden">{column.header}</span>
                    ) : (
                      column.header
                    )}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.slice(0, limit).map((row) => (
                <tr key={rowKey(row)}>
                  {shown.map((column, at) => (
                    <td key={at} className={classOf(column)}>
                      {column.cell ? column.cell(row) : plainCell(column.value?.(row))}
                      {column === mainColumn &&
                        notes.map((note) => (
                          <div key={note.header} className="only-narrow">
                            <small className="wrap">{note.narrowText!(row)}</small>
                          </div>
                        ))}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {(rows.length > limit || pages?.hasNextPage) && (
        <button className="show-more" onClick={showMore} disabled={pages?.isFetchingNextPage}>
          Show more
        </button>
      )}
    </Card>
  );
}

function classOf<Row>({ numeric, wide, hide, extra }: Column<Row>): string {
  return [numeric && 'numeric', wide && 'wide', (hide === 'narrow' || extra) && 'not-narrow'].filter(Boolean).join(' ');
}

function plainCell(value: CsvValue): string {
  return typeof value === 'number' ? formatCount(value) : String(value ?? '');
}
