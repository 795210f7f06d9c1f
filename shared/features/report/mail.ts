import escapeHtml from 'escape-html';
import type { Report } from '../../model/api/report';
import { formatDays } from '../../model/days';
import { shortened } from '../../model/notification';
import { pagePaths } from '../../model/pages';
import { headlinesOf, tablesOf, type Cell, type ReportTable } from '../../model/report-tables';
import type { Settings } from '../../model/settings';
import { counted } from '../../model/wording';
import { FAINT, htmlLink, htmlMail, linkTo, onOneLine, TONES, type Mail } from '../notifications';

const MAX_CELL_LENGTH = 200;
const WHY = 'You asked for this report every week.';

export function reportMail(report: Report, settings: Settings): Mail {
  const { from, to, product, brand, builds, changes } = report;
  const title = `Weekly report${product ? ` of ${onOneLine(product)}` : ''}, ${formatDays(report)}`;
  const figures = `${builds.ready} of ${counted(builds.total, 'build')} ready, ${counted(changes.broken, 'case')} broken, ${changes.fixed} fixed`;
  const page = linkTo(settings, pagePaths.report({ from, to, product, brand }));
  const unsubscribe = linkTo(settings, pagePaths.reportSettings());
  const [headlines, tables] = [headlinesOf(report), tablesOf(report)];
  const text = [
    title,
    page,
    headlines.map(({ label, ...cell }) => `${label}: ${textOf(cell)}`).join('\n'),
    ...tables.map(tableText),
    unsubscribe ? `${WHY} To stop it: ${unsubscribe}` : WHY,
  ];
  const html = [
    page && `<p style="margin:8px 0 0">${htmlLink('Open the report', page)}</p>`,
    `<div style="margin-top:8px">${headlines.map(headlineHtml).join('')}</div>`,
    ...tables.map((table) => tableHtml(table, settings)),
    `<p style="margin:24px 0 0;${FAINT}">${WHY} ${unsubscribe ? htmlLink('Stop it', unsubscribe) : ''}</p>`,
  ];
  return {
    subject: `${title}: ${figures}`,
    text: `${text.filter(Boolean).join('\n\n')}\n`,
    html: htmlMail(title, html.filter(Boolean).join('\n')),
    unsubscribe,
  };
}

function textOf({ text, note }: Cell): string {
  return onOneLine(text, MAX_CELL_LENGTH) + (note ? ` (${onOneLine(note, MAX_CELL_LENGTH)})` : '');
}

function tableText({ title, headers, rows, empty, more }: ReportTable): string {
  const lines = rows.map(([name, ...cells]) => {
    return `${textOf(name!)}\n    ${cells.map((cell, at) => `${headers[at + 1]}: ${cell.text}`).join(', ')}`;
  });
  return [title, ...(rows.length > 0 ? lines : [empty]), more].filter(Boolean).join('\n  ');
}

const colourOf = ({ tone }: Cell) => (tone ? `color:${TONES[tone]};font-weight:600` : '');
const noteHtml = ({ note }: Cell) =>
  note ? `<div style="${FAINT}">${escapeHtml(shortened(note, MAX_CELL_LENGTH))}</div>` : '';

function headlineHtml({ label, ...cell }: Cell & { label: string }): string {
  return `<div style="display:inline-block;vertical-align:top;margin:8px 28px 0 0"><div style="${FAINT}">${label}</div><div style="font-size:22px;font-weight:600;${colourOf(cell)}">${cell.text}</div>${noteHtml(cell)}</div>`;
}

function tableHtml({ title, headers, rows, empty, more }: ReportTable, settings: Settings): string {
  const heading = `<h2 style="margin:24px 0 4px;padding-top:12px;border-top:1px solid #dadce0;font-size:15px">${title}</h2>`;
  if (rows.length === 0) return `${heading}<div style="${FAINT}">${escapeHtml(empty)}</div>`;
  const place = (at: number) => (at === 0 ? 'align="left" width="100%"' : 'align="right" nowrap');
  const cellHtml = (cell: Cell, at: number) => {
    const link = htmlLink(shortened(cell.text, MAX_CELL_LENGTH), cell.path && linkTo(settings, cell.path));
    return `<td ${place(at)}${cell.tone ? ` style="${colourOf(cell)}"` : ''}>${link}${noteHtml(cell)}</td>`;
  };
  return [
    `${heading}<table width="100%" cellpadding="4" cellspacing="0" style="font-size:14px">`,
    `<tr style="${FAINT}">${headers.map((header, at) => `<th ${place(at)}>${escapeHtml(header)}</th>`).join('')}</tr>`,
    ...rows.map((row) => `<tr valign="top">${row.map(cellHtml).join('')}</tr>`),
    `</table>${more ? `<div style="${FAINT}">${more}</div>` : ''}`,
  ].join('\n');
}
