import { memo, useMemo, type CSSProperties } from 'react';
import type { Grid } from '../../../shared/model/api/history';
import type { RunSummary } from '../../../shared/model/api/runs';
import { buildNameOf } from '../../../shared/model/run';
import { describeCounts } from '../../components/badges';
import { stateOfRun } from '../../components/run-link';
import { ActionError } from '../../components/states';
import { formatBuild, formatDay, formatTime } from '../../lib/format';
import { pagePaths } from '../../lib/paths';
import { Row } from './grid-row';
import { useRowWindow } from '../../lib/row-window';
import { BUILD_LABEL_LENGTH, buildLabels, dayLabels } from './labels';
import { useGridRows, type GridRequest } from './use-grid';
import { useGridKeys } from './use-grid-keys';

const ROW_PX = 24;
/** The header has room for the days, and for as many characters as its longest build has. */
const HEADER_FRAME_PX = 38;
const CHARACTER_PX = 7;
const SHORTEST_LABEL = 9;

interface CaseGridProps {
  module: string;
  grid: Grid;
  request: GridRequest;
  /** False while `grid` is still the answer to an earlier request. */
  isCurrent: boolean;
}

export function CaseGrid({ module, grid, request, isCurrent }: CaseGridProps) {
  const labels = useMemo(() => buildLabels(grid.runs.map((run) => formatBuild(buildNameOf(run)))), [grid.runs]);
  const longest = Math.min(BUILD_LABEL_LENGTH, Math.max(SHORTEST_LABEL, ...labels.map(({ length }) => length)));
  const headerPx = HEADER_FRAME_PX + longest * CHARACTER_PX;
  const rowWindow = useRowWindow(JSON.stringify(request), grid.rowCount, ROW_PX, headerPx);
  const { scroller, onScroll, height, first, last, topOf, isMoving } = rowWindow;
  const onKeyDown = useGridKeys(rowWindow, grid.rowCount);
  const { rowAt, error } = useGridRows(request, grid, first, last, isCurrent);
  const columns = useMemo(
    () => grid.runs.map((run) => ({ path: pagePaths.run(module, run.id), build: formatBuild(run.build) })),
    [module, grid.runs],
  );
  const sizes = { '--columns': columns.length, '--row': `${ROW_PX}px`, '--header': `${headerPx}px` } as CSSProperties;
  return (
    <>
      <ActionError error={error} />
      <div className="grid-scroll" ref={scroller} onScroll={onScroll} onKeyDown={onKeyDown} tabIndex={-1} style={sizes}>
        <div
          className="grid"
          role="grid"
          aria-label="Cases by runs, newest first"
          aria-rowcount={grid.rowCount + 1}
          aria-busy={!isCurrent}
        >
          <Header runs={grid.runs} labels={labels} />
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

const Header = memo(function Header({ runs, labels }: { runs: RunSummary[]; labels: string[] }) {
  const days = dayLabels(runs.map((run) => run.startedAt));
  const span = new Set([runs[0]!, runs.at(-1)!].map((run) => formatDay(run.startedAt)));
  return (
    <div role="row" className="grid-row grid-header" aria-rowindex={1}>
      <span role="columnheader" className="grid-name" data-days={[...span].join(' back to ')}>
        Case
      </span>
      {runs.map((run, at) => {
        const about = [
          formatBuild(buildNameOf(run)),
          formatTime(run.startedAt),
          run.type,
          describeCounts(run),
          run.incomplete,
        ]
          .filter(Boolean)
          .join('\n');
        return (
          <span key={run.id} role="columnheader" data-day={days[at]}>
            <a
              href={pagePaths.run(run.module, run.id)}
              className={`${stateOfRun(run)} ${run.type}`}
              title={about}
              tabIndex={at === 0 ? 0 : -1}
            >
              {labels[at]}
            </a>
          </span>
        );
      })}
    </div>
  );
});
