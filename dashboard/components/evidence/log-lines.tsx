// Draws only the lines in view, and asks the server only for those, so a log's size costs the page nothing.
import { useEffect, useLayoutEffect } from 'react';
import { type Evidence, listLogLines, type NumberedLine } from '../../../shared/model/api/evidence';
import type { Crash } from '../../../shared/model/crash';
import { LOG_LEVELS, parseLogLine } from '../../../shared/model/logcat';
import { shortened } from '../../../shared/model/notification';
import { useApi, usePages } from '../../lib/api';
import { useSettled } from '../../lib/clock';
import { pagePaths } from '../../lib/paths';
import { useRowWindow } from '../../lib/row-window';
import { LineWindow } from '../line-window';
import { ActionError } from '../states';

const ROW_PX = 19;
const PAGE_LINES = 250;
/** Shown above a chosen line. */
const CONTEXT_ROWS = 6;
const MAX_LINE_LENGTH = 4000;
const TYPING_PAUSE_MS = 200;

export const KIND_NAMES: Record<Crash['kind'], string> = {
  java: 'Java crash',
  native: 'native crash',
  anr: 'ANR',
  watchdog: 'watchdog',
  'low-memory': 'low-memory kill',
  reboot: 'reboot',
};

export interface FailureRef {
  module: string;
  /** Of its run. */
  id: string;
  name: string;
}

/** As the page's address has it. */
export type View = Partial<Record<'log' | 'line' | 'level' | 'tag' | 'find', string>>;

interface LogLinesProps {
  failure: FailureRef;
  place: number;
  log: Evidence['logs'][number];
  crashes: Crash[];
  view: View;
  onChange(change: View): void;
}

export function LogLines({ failure, place, log, crashes, view, onChange }: LogLinesProps) {
  const { name, ...params } = failure;
  const [tag, search] = [useSettled(view.tag, TYPING_PAUSE_MS), useSettled(view.find, TYPING_PAUSE_MS)];
  const filter = {
    level: LOG_LEVELS.find((level) => level === view.level),
    tag: view.tag && tag,
    search: view.find && search,
  };
  const isFiltered = Object.values(filter).some(Boolean);
  const query = { name, log: place, limit: PAGE_LINES };
  const found = usePages(listLogLines, { params, query: { ...query, ...filter } }, { enabled: isFiltered });

  const count = isFiltered ? (found.data?.length ?? 0) : log.lineCount;
  const rowWindow = useRowWindow(log.url, count, ROW_PX, 0);
  const { first, last, scrollToRow } = rowWindow;
  const usePageOf = (row: number) => {
    const from = Math.max(row - (row % PAGE_LINES), 0) + 1;
    return useApi(listLogLines, { params, query: { ...query, from } }, { enabled: !isFiltered });
  };
  const pages = [usePageOf(first), usePageOf(last)];
  const lineAt = (row: number): NumberedLine | undefined =>
    isFiltered
      ? found.data?.[row]
      : (pages.map(({ data }) => data?.items[row + 1 - (data.items[0]?.line ?? 0)]).find(Boolean) ?? {
          line: row + 1,
          text: '',
        });

  const chosen = Number(view.line) || 0;
  useLayoutEffect(() => {
    // Without a crash, the cause is mostly near the end of a failure's part.
    const line = chosen || (crashes[0]?.line ?? (log.isOwn ? log.lineCount : 0));
    scrollToRow(isFiltered ? 0 : line - 1 - CONTEXT_ROWS);
  }, [chosen, JSON.stringify(filter)]);
  useEffect(() => {
    if (isFiltered && last === count - 1 && found.hasNextPage && !found.isFetching && !found.error)
      void found.fetchNextPage();
  });

  const rows = Array.from({ length: last - first + 1 }, (_, at) => lineAt(first + at)!);
  const noMatch = isFiltered && count === 0 && (
    <p className="muted">{found.isFetching ? 'Searching…' : 'No line matches.'}</p>
  );
  return (
    <>
      <ActionError error={isFiltered ? found.error : pages[0]!.error} />
      <LineWindow rows={rowWindow} className="log-lines" role="group" aria-label="Lines of the log" notice={noMatch}>
        {rows.map(({ line, text }) => (
          <Row
            key={line}
            text={shortened(text, MAX_LINE_LENGTH)}
            line={line}
            href={pagePaths.evidence(params.module, params.id, name, { log: view.log, line: String(line) })}
            isChosen={line === chosen}
            crash={crashes.find((crash) => crash.line === line)}
            search={filter.search}
            onTag={(chosenTag) => onChange({ tag: chosenTag })}
          />
        ))}
      </LineWindow>
    </>
  );
}

interface RowProps extends NumberedLine {
  href: string;
  isChosen: boolean;
  crash?: Crash;
  search?: string;
  onTag(tag: string): void;
}

function Row({ line, text, href, isChosen, crash, search, onTag }: RowProps) {
  const parsed = parseLogLine(text);
  const said = parsed?.text ?? text;
  const at = search ? said.toLowerCase().indexOf(search.toLowerCase()) : -1;
  const end = at + (search?.length ?? 0);
  return (
    <div className={`log-row level-${parsed?.level} ${crash ? 'is-crash' : ''}`} aria-current={isChosen || undefined}>
      <a className="log-number" href={href} tabIndex={-1}>
        {line}
      </a>
      {parsed && (
        <>
          <span className="log-time" title={`${parsed.time}, process ${parsed.pid}`}>
            {parsed.time.slice('MM-DD '.length)} {parsed.pid.padStart(5)}{' '}
          </span>
          {parsed.level}{' '}
          <button tabIndex={-1} title="Show only this tag" onClick={() => onTag(parsed.tag)}>
            {parsed.tag}
          </button>
          {': '}
        </>
      )}
      {crash && <b className="log-crash">{KIND_NAMES[crash.kind]}</b>}
      {at < 0 ? (
        said
      ) : (
        <>
          {said.slice(0, at)}
          <mark>{said.slice(at, end)}</mark>
          {said.slice(end)}
        </>
      )}
    </div>
  );
}
