import { ChevronLeft, ChevronRight, Mail, Printer } from 'lucide-react';
import { getReport, type Report } from '../../../shared/model/api/report';
import { addDays, countDays, formatDays, mondayOf } from '../../../shared/model/days';
import { headlinesOf, tablesOf, type Cell, type ReportTable } from '../../../shared/model/report-tables';
import { UNCOUNTED } from '../../components/all-clear';
import { Card, Page, Stat, Stats } from '../../components/page';
import { ProductChoice } from '../../components/product-choice';
import { Loaded, Notice } from '../../components/states';
import { useUncounted } from '../../lib/activity';
import { useApi } from '../../lib/api';
import { navigate, useParam, useScope, withParams } from '../../lib/location';
import { BASE_PATH, pagePaths } from '../../lib/paths';
import './report.css';

export default function ReportPage() {
  const [[from], [to], scope] = [useParam('from'), useParam('to'), useScope()];
  const query = useApi(getReport, { query: { ...scope, from, to } });
  const isUncounted = useUncounted();
  const report = query.data;
  return (
    <Page
      title={scope.product ? `Report of ${scope.product}` : 'Report'}
      subtitle={report && describe(report)}
      actions={
        <div className="row not-printed">
          <ProductChoice />
          <a className="button" href={pagePaths.reportSettings()}>
            <Mail />
            Get it weekly
          </a>
          <button className="button" onClick={() => print()}>
            <Printer />
            Print
          </button>
        </div>
      }
    >
      <RangeChoice from={report?.from ?? from} to={report?.to ?? to} report={report} />
      {isUncounted && <Notice tone="warn">{UNCOUNTED}.</Notice>}
      <Loaded query={query}>
        {(report) => (
          <>
            <Stats>
              {headlinesOf(report).map(({ label, text, note, tone }) => (
                <Stat key={label} label={label} value={text} note={note} tone={tone} />
              ))}
            </Stats>
            <div className="report">
              {tablesOf(report).map((table) => (
                <Section key={table.title} table={table} />
              ))}
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function describe(report: Report): string {
  const made = new Date(report.madeAt).toLocaleString('en-GB', {
    dateStyle: 'medium',
    timeStyle: 'short',
    timeZone: report.zone,
  });
  return `${formatDays(report)} (${report.zone}). “Now” is ${made}.`;
}

function RangeChoice({ from, to, report }: { from: string; to: string; report?: Report }) {
  const today = report && new Date(report.madeAt).toLocaleDateString('sv', { timeZone: report.zone });
  const week = (monday: string) => withParams({ from: monday, to: addDays(monday, 6) });
  const moved = (sign: number) => {
    const days = sign * countDays({ from, to });
    return withParams({ from: addDays(from, days), to: addDays(to, days) });
  };
  function show(fields: FormData) {
    navigate(withParams(Object.fromEntries(fields) as Record<string, string>));
  }
  return (
    <form key={from + to} className="row not-printed" action={show}>
      <input type="date" name="from" aria-label="First day" defaultValue={from} required />
      <input type="date" name="to" aria-label="Last day" defaultValue={to} required />
      <button className="button">Show</button>
      {today && (
        <>
          <a className="button" href={moved(-1)} aria-label="Earlier" title="Earlier">
            <ChevronLeft />
          </a>
          <a className="button" href={moved(1)} aria-label="Later" title="Later">
            <ChevronRight />
          </a>
          <a className="button" href={week(mondayOf(today))}>
            This week
          </a>
          <a className="button" href={week(addDays(mondayOf(today), -7))}>
            Last week
          </a>
        </>
      )}
    </form>
  );
}

function Section({ table: { title, headers, rows, empty, more } }: { table: ReportTable }) {
  return (
    <Card flush title={title}>
      {rows.length > 0 && (
        <table aria-label={title}>
          <thead>
            <tr>
              {headers.map((header, at) => (
                <th key={header} scope="col" className={at > 0 ? 'numeric' : undefined}>
                  {header}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, at) => (
              <tr key={at}>
                {row.map((cell, at) => (
                  <td key={at} className={at > 0 ? 'numeric' : 'wide'}>
                    <Content cell={cell} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {(rows.length === 0 || more) && <p className="report-note">{more ?? empty}</p>}
    </Card>
  );
}

function Content({ cell: { text, note, path, tone, share } }: { cell: Cell }) {
  if (path || note)
    return (
      <>
        {path ? <a href={BASE_PATH + path}>{text}</a> : text}
        <small>{note}</small>
      </>
    );
  if (share === undefined) return <span className={tone && `${tone} strong`}>{text}</span>;
  return (
    <span className="report-share">
      <i style={{ width: `${72 * share}px` }} />
      {text}
    </span>
  );
}
