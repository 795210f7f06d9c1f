import { memo, useState } from 'react';
import type { GridRow } from '../../../shared/model/api/history';
import { withQuery } from '../../../shared/model/pages';
import { IssueBadge } from '../../components/known-issue';
import { CaseName } from '../../components/text';
import { pagePaths } from '../../lib/paths';
import { cellOf } from './use-grid';

interface GridColumn {
  path: string;
  build: string;
}

interface RowProps {
  module: string;
  index: number;
  top: number;
  row: GridRow | undefined;
  columns: GridColumn[];
  isMoving: boolean;
}

/** Links for every cell would take most of a frame, so a row that scrolls in is a sketch until the grid rests. */
export const Row = memo(function Row({ module, index, top, row, columns, isMoving }: RowProps) {
  const [hasRested, setRested] = useState(!isMoving);
  if (!isMoving && !hasRested) setRested(true);
  return (
    <div role="row" className="grid-row" aria-rowindex={index + 2} style={{ top }}>
      <span role="rowheader" className="grid-name">
        {row ? (
          <a className="plain" href={pagePaths.case(module, row.name)} tabIndex={-1}>
            <CaseName name={row.name} />
          </a>
        ) : (
          <i className="grid-waiting" role="img" aria-label="Loading" />
        )}
        {row?.knownIssue && <IssueBadge issue={row.knownIssue} />}
      </span>
      {row && (hasRested ? <Cells row={row} columns={columns} /> : <Sketch cells={row.cells} />)}
    </div>
  );
});

const Cells = memo(function Cells({ row, columns }: { row: GridRow; columns: GridColumn[] }) {
  const caseQuery = withQuery('', { case: row.name });
  return columns.map(({ path, build }, at) => {
    const cell = cellOf(row.cells[at]!);
    const outcome = cell?.verdict === 'failed' && cell.result !== 'fail' ? cell.result : cell?.verdict;
    return (
      <span key={at} role="gridcell">
        {cell && (
          <a
            className={`mark ${cell.verdict}`}
            href={path + caseQuery}
            title={`${outcome} in ${build}`}
            tabIndex={-1}
          />
        )}
      </span>
    );
  });
});

/** Looks like `Cells`, with one element for each stretch of equal cells. */
function Sketch({ cells }: { cells: string }) {
  return [...cells.matchAll(/(.)\1*/g)].map(({ 0: stretch, 1: letter, index }) => {
    const verdict = cellOf(letter!)?.verdict;
    const style = { width: `calc(${stretch.length} * var(--column))` };
    return <i key={index} className={verdict && `mark ${verdict}`} style={style} />;
  });
}
