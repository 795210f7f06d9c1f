import { ArrowDown, ArrowUp } from 'lucide-react';
import { useLayoutEffect, useMemo } from 'react';
import type { CoverageFile } from '../../../shared/model/api/coverage';
import { shortened } from '../../../shared/model/notification';
import { Badge } from '../../components/badges';
import { CsvButton } from '../../components/controls';
import { LineWindow } from '../../components/line-window';
import { Card } from '../../components/page';
import { formatCount, formatShare, plural } from '../../lib/format';
import { useParam, withParams } from '../../lib/location';
import { useRowWindow } from '../../lib/row-window';

const ROW_PX = 21;
/** Shown above a chosen line. */
const CONTEXT_ROWS = 5;
/** A generated file can have a line of megabytes. */
const MAX_LINE_LENGTH = 2000;
const compact = new Intl.NumberFormat('en', { notation: 'compact' });

interface Row {
  line: number;
  text?: string;
  /** Absent when the line is not executable. */
  hits?: number;
  change?: 'lost' | 'gained';
}

/** Every line of the text, and then the executable lines past its end: all of them, when there is no text. */
function rowsOf(file: CoverageFile, before?: CoverageFile, text?: string): Row[] {
  const texts = text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : [];
  const rows = texts.map((each, at): Row => ({ line: at + 1, text: each }));
  const ranBefore = before && new Set(before.lines.filter((_, at) => before.hits[at]! > 0));
  for (const [at, line] of file.lines.entries()) {
    const hits = file.hits[at]!;
    const change = ranBefore?.has(line) === (hits === 0) ? (hits === 0 ? 'lost' : 'gained') : undefined;
    if (line <= texts.length) Object.assign(rows[line - 1]!, { hits, change });
    else rows.push({ line, hits, change });
  }
  return rows;
}

/** The first line of each stretch of executable lines that are wanted. */
function stretchesOf(rows: Row[], isWanted: (row: Row) => boolean): number[] {
  return rows
    .filter(({ hits }) => hits !== undefined)
    .filter((row, at, executable) => isWanted(row) && !(at > 0 && isWanted(executable[at - 1]!)))
    .map(({ line }) => line);
}

interface SourceLinesProps {
  file: CoverageFile;
  /** The same file in the run to compare with. */
  before?: CoverageFile;
  text?: string;
  note: string;
}

export function SourceLines({ file, before, text, note }: SourceLinesProps) {
  const rows = useMemo(() => rowsOf(file, before, text), [file, before, text]);
  const stops = useMemo(() => stretchesOf(rows, (row) => (before ? Boolean(row.change) : row.hits === 0)), [rows]);
  const [line, setLine] = useParam('line', { replace: true });
  const chosen = Number(line) || 0;
  const covered = file.hits.filter((hits) => hits > 0).length;
  const noun = before ? 'change' : 'miss';
  const moves = [
    { label: `Previous ${noun}`, Icon: ArrowUp, stop: stops.findLast((stop) => stop < chosen) ?? stops.at(-1) },
    { label: `Next ${noun}`, Icon: ArrowDown, stop: stops.find((stop) => stop > chosen) ?? stops[0] },
  ];
  const tools = (
    <>
      <small>{note}</small>
      {moves.map(({ label, Icon, stop }) => (
        <button key={label} className="button" disabled={!stop} onClick={() => setLine(String(stop))}>
          <Icon />
          {label}
        </button>
      ))}
      <CsvButton
        name="Line counts"
        rows={() => [['Line', 'Hits'], ...file.lines.map((each, at) => [each, file.hits[at]])]}
      />
    </>
  );
  return (
    <Card
      flush
      title={`${formatShare(covered, file.lines.length)} of ${plural(file.lines.length, 'line')} covered`}
      tools={tools}
    >
      <Listing path={file.path} rows={rows} chosen={chosen} hasChanges={Boolean(before)} />
    </Card>
  );
}

function Listing({
  path,
  rows,
  chosen,
  hasChanges,
}: {
  path: string;
  rows: Row[];
  chosen: number;
  hasChanges: boolean;
}) {
  const rowWindow = useRowWindow(path, rows.length, ROW_PX, 0);
  const { first, last, scrollToRow } = rowWindow;
  useLayoutEffect(() => {
    const index = rows.findIndex(({ line }) => line >= chosen);
    if (chosen && index >= 0) scrollToRow(index - CONTEXT_ROWS);
  }, [chosen, rows.length]);
  return (
    <LineWindow
      rows={rowWindow}
      className="source"
      role="table"
      aria-label="Lines of the file"
      aria-rowcount={rows.length}
    >
      {rows.slice(first, last + 1).map((row, at) => (
        <div
          key={row.line}
          role="row"
          aria-rowindex={first + at + 1}
          aria-current={row.line === chosen || undefined}
          className={row.hits === undefined ? undefined : row.hits > 0 ? 'ran' : 'missed'}
        >
          <span role="rowheader" className="source-number">
            <a href={withParams({ line: String(row.line) })} tabIndex={-1}>
              {row.line}
            </a>
          </span>
          <span role="cell" className="source-hits" title={row.hits ? formatCount(row.hits) : undefined}>
            {row.hits === 0 ? 'missed' : row.hits && `${compact.format(row.hits)}×`}
          </span>
          {hasChanges && (
            <span role="cell" className="source-change">
              {row.change && <Badge tone={row.change === 'lost' ? 'bad' : 'good'}>{row.change}</Badge>}
            </span>
          )}
          <code role="cell">{shortened(row.text ?? '', MAX_LINE_LENGTH)}</code>
        </div>
      ))}
    </LineWindow>
  );
}
