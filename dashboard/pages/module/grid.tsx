import { memo, useMemo, type CSSProperties, type KeyboardEvent } from 'react';
import type { Grid } from '../../../shared/model/api/history';
import type { RunSummary } from '../../../shared/model/api/runs';
import { describeCounts } from '../../components/badges';
import { stateOfRun } from '../../components/run-link';
import { ActionError } from '../../components/states';
import { formatBuild, formatDay, formatTime } from '../../lib/format';
import { pagePaths } from '../../lib/paths';
import { Row } from './grid-row';
import { useRowWindow } from '../../lib/row-window';
import { useGridRows, type GridRequest } from './use-grid';

const ROW_PX = 24;
const HEADER_PX = 104;
/** A day's label is about this many columns wide. */
const COLUMNS_IN_DAY_LABEL = 3;

interface CaseGridProps {
  module: string;
  grid: Grid;
  request: GridRequest;
  /** False while `grid` is still the answer to an earlier request. */
  isCurrent: boolean;
}

export function CaseGrid({ module, grid, request, isCurrent }: CaseGridProps) {
  const { scroller, onScroll, height, first, last, topOf, isMoving } = useRowWindow(
    JSON.stringify(request),
    grid.rowCount,
    ROW_PX,
    HEADER_PX,
  );
  const { rowAt, error } = useGridRows(request, grid, first, last, isCurrent);
  const columns = useMemo(
    () => grid.runs.map((run) => ({ path: pagePaths.run(module, run.id), build: formatBuild(run.build) })),
    [module, grid.runs],
  );
  const sizes = { '--columns': columns.length, '--row': `${ROW_PX}px`, '--header': `${HEADER_PX}px` } as CSSProperties;
  return (
    <>
      <ActionError error={error} />
      <div className="grid-scroll" ref={scroller} onScroll={onScroll} onKeyDown={moveFocus} style={sizes}>
        <div
          className="grid"
          role="grid"
          aria-label="Cases by runs, newest first"
          aria-rowcount={grid.rowCount + 1}
          aria-busy={!isCurrent}
        >
          <Header runs={grid.runs} />
          <div role="rowgroup" className="grid-rows" style={{ height }}>
            {Array.from({ length: last - first + 1 }, (_, at) => first + at).map((index) => (
              <Row
                key={index}
                module={module}
                index={index}
                top={topOf(index)}
                row={rowAt(index)}
                columns={columns}
                isMoving={isMoving}
              />
            ))}
          </div>
        </div>
      </div>
    </>
  );
}

const Header = memo(function Header({ runs }: { runs: RunSummary[] }) {
  const days = runs.map((run) => formatDay(run.startedAt));
  let labelledAt = -COLUMNS_IN_DAY_LABEL;
  return (
    <div role="row" className="grid-row grid-header" aria-rowindex={1}>
      <span role="columnheader" className="grid-name">
        Case
      </span>
      {runs.map((run, at) => {
        const hasLabel = days[at] !== days[at - 1] && at - labelledAt >= COLUMNS_IN_DAY_LABEL;
        if (hasLabel) labelledAt = at;
        const about = [formatBuild(run.build), formatTime(run.startedAt), run.type, describeCounts(run), run.incomplete]
          .filter(Boolean)
          .join('\n');
        return (
          <span key={run.id} role="columnheader" data-day={hasLabel ? days[at] : undefined}>
            <a
              href={pagePaths.run(run.module, run.id)}
              className={`${stateOfRun(run)} ${run.type}`}
              title={about}
              tabIndex={at === 0 ? 0 : -1}
            >
              {formatBuild(run.build)}
            </a>
          </span>
        );
      })}
    </div>
  );
});

const STEPS = new Map([
  ['ArrowLeft', [0, -1]],
  ['ArrowRight', [0, 1]],
  ['ArrowUp', [-1, 0]],
  ['ArrowDown', [1, 0]],
] as [string, [rows: number, columns: number]][]);

/** Tab visits the names. The arrow keys visit every cell, and pass over the empty ones. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = STEPS.get(event.key);
  const start = (event.target as Element).closest('.grid-row > *');
  if (!step || !start || event.altKey || event.metaKey) return;
  const rows = [...event.currentTarget.querySelectorAll('.grid-row')];
  let [row, column] = [rows.indexOf(start.parentElement!), [...start.parentElement!.children].indexOf(start)];
  for (;;) {
    [row, column] = [row + step[0], column + step[1]];
    const cell = rows[row]?.children[column];
    if (!cell) return;
    const link = cell.querySelector('a');
    if (!link) continue;
    event.preventDefault();
    return link.focus();
  }
}
