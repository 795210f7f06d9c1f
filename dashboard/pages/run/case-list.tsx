import { defaultRangeExtractor, useVirtualizer, type Range } from '@tanstack/react-virtual';
import { useCallback, useEffect, useRef, useState, type KeyboardEvent } from 'react';
import type { RunCase, RunDetail } from '../../../shared/model/api/runs';
import type { Verdict } from '../../../shared/model/cases';
import { countsByVerdict, Mark, VERDICTS_WORST_FIRST } from '../../components/badges';
import { CsvButton, Tabs } from '../../components/controls';
import { SearchBox } from '../../components/search-box';
import { Empty, Loaded, type Reading } from '../../components/states';
import { csvRows, type Column, type Pages } from '../../components/table';
import { CaseName } from '../../components/text';
import { capitalize, formatDuration } from '../../lib/format';
import { useParam, withParams } from '../../lib/location';
import { useMoreNearEnd } from '../../lib/paging';

const ROW_PX = 34;
const ROW_WITH_MESSAGE_PX = 54;

const CSV_COLUMNS: Column<RunCase>[] = [
  { header: 'Case', value: (item) => item.name },
  { header: 'Verdict', value: (item) => item.verdict },
  { header: 'Result', value: (item) => item.result },
  { header: 'Duration (ms)', value: (item) => item.durationMs },
  { header: 'Message', value: (item) => item.message },
];

interface CaseListProps {
  run: RunDetail;
  verdict: Verdict | undefined;
  cases: Reading<RunCase[]> & Pages<RunCase>;
  shownCase: string | undefined;
}

export function CaseList({ run, verdict, cases, shownCase }: CaseListProps) {
  const [search, setSearch] = useParam('q', { replace: true });
  const counts = countsByVerdict(run);
  const tabs = [
    ...VERDICTS_WORST_FIRST.filter((each) => counts[each] > 0).map((each) => ({
      label: capitalize(each),
      count: counts[each],
      href: withParams({ verdict: each }),
      current: each === verdict,
    })),
    {
      label: 'All',
      count: run.passCount + run.failCount + run.skipCount,
      href: withParams({ verdict: 'all' }),
      current: !verdict,
    },
  ];
  return (
    <section className="card" aria-label="Cases">
      <div className="card-head">
        <Tabs pills label="Verdicts" tabs={tabs} />
        <div className="card-tools">
          <SearchBox label="Search the cases" value={search} onChange={setSearch} />
          <CsvButton name="Cases" rows={async () => csvRows(CSV_COLUMNS, await cases.loadAll())} />
        </div>
      </div>
      <Loaded query={cases}>
        {(items) =>
          items.length === 0 ? (
            <Empty title={search ? 'No case matches' : 'No cases'} />
          ) : (
            <CaseRows
              key={`${verdict} ${search}`}
              verdict={verdict}
              items={items}
              pages={cases}
              shownCase={shownCase}
            />
          )
        }
      </Loaded>
    </section>
  );
}

interface CaseRowsProps {
  items: RunCase[];
  pages: Pages<RunCase>;
  verdict: Verdict | undefined;
  shownCase: string | undefined;
}

/** The list is one stop for Tab, so that the case's trace is the next. The arrow keys move within it. */
function CaseRows({ items, pages, verdict: listed, shownCase }: CaseRowsProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const [stop, setStop] = useState(0);
  const active = Math.min(stop, items.length - 1);
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: (at) => (items[at]!.message ? ROW_WITH_MESSAGE_PX : ROW_PX),
    // New items have new heights, and a new key function is what makes it measure again.
    getItemKey: useCallback((at: number) => items[at]!.name, [items]),
    overscan: 8,
    // The row that holds the focus stays drawn however far the list is scrolled.
    rangeExtractor: useCallback(
      (range: Range) => [...new Set([active, ...defaultRangeExtractor(range)])].sort((left, right) => left - right),
      [active],
    ),
  });
  const rows = list.getVirtualItems();
  useMoreNearEnd(pages, items.length - (list.range?.endIndex ?? 0));
  useEffect(() => {
    const at = items.findIndex((item) => item.name === shownCase);
    if (at > 0) list.scrollToIndex(at);
    if (at >= 0) setStop(at);
  }, [shownCase]);
  useEffect(() => {
    if (scroller.current!.contains(document.activeElement))
      scroller.current!.querySelector<HTMLElement>('[tabindex="0"]')?.focus();
  }, [active]);

  function onKeyDown(event: KeyboardEvent) {
    const page = Math.max(1, (list.range?.endIndex ?? 0) - (list.range?.startIndex ?? 0));
    const move = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: items.length, Home: -items.length }[
      event.key
    ];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = Math.max(0, Math.min(items.length - 1, active + move));
    // The row that is left may no longer be drawn, so the list holds the focus meanwhile.
    if (next !== active) scroller.current!.focus({ preventScroll: true });
    setStop(next);
  }

  // The failures are the first view anyway. Any other list is named, so that it stays while the next case loads.
  const view = listed && listed !== 'failed' ? { verdict: listed } : {};
  return (
    <div className="case-rows" ref={scroller} tabIndex={-1} onKeyDown={onKeyDown}>
      <ul style={{ height: list.getTotalSize() }}>
        {rows.map(({ index, start, size }) => {
          const { name, verdict, message, durationMs } = items[index]!;
          return (
            <li key={name} style={{ top: start, height: size }}>
              <a
                href={withParams({ ...view, case: name })}
                aria-current={name === shownCase}
                tabIndex={index === active ? 0 : -1}
              >
                <Mark verdict={verdict} />
                <CaseName name={name} />
                <small>{durationMs !== undefined && formatDuration(durationMs)}</small>
                {message && <small className="clip case-message">{message.slice(0, 300)}</small>}
              </a>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
