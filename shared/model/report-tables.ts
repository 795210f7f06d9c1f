// The words and tables of the lab's report, for its page and its mail alike. Nothing here is escaped.
import type { First, Report } from './api/report';
import { changeLine, variantName } from './notification-lines';
import { pagePaths, withQuery } from './pages';
import { variantKey } from './run';
import { counted } from './wording';

export interface Cell {
  text: string;
  /** A smaller line below it. */
  note?: string;
  path?: string;
  tone?: 'good' | 'bad' | 'warn';
  /** From 0 to 1, for a bar. */
  share?: number;
}

export interface ReportTable {
  title: string;
  /** The first column takes the spare width, and the others hold figures or a word. */
  headers: string[];
  rows: Cell[][];
  /** Stands in for a table without rows. */
  empty: string;
  /** Says how many rows were left out. */
  more?: string;
}

const figure = (value: number) => value.toLocaleString('en-US');
const decimal = (value: number) =>
  value.toLocaleString('en-US', { minimumFractionDigits: 1, maximumFractionDigits: 1 });
const count = (value: number, tone?: Cell['tone']): Cell => (value ? { text: figure(value), tone } : { text: '–' });
const hours = (value: number): Cell => ({ text: value === 0 ? '–' : value < 0.05 ? '< 0.1' : decimal(value) });

function rowsOf<Item>({ items, total }: First<Item>, noun: string, rowOf: (item: Item) => Cell[]) {
  const left = total - items.length;
  return { rows: items.map(rowOf), more: left > 0 ? `and ${counted(left, `more ${noun}`)}` : undefined };
}

export function headlinesOf({ builds, changes, open, time }: Report): (Cell & { label: string })[] {
  const retries = time.hours > 0 ? `${Math.round((100 * time.retryHours) / time.hours)}% on retries` : undefined;
  return [
    { label: 'Builds ready', text: figure(builds.ready), note: `of ${figure(builds.total)} tested` },
    { label: 'Broken', text: figure(changes.broken), note: 'cases', tone: changes.broken ? 'bad' : undefined },
    { label: 'Fixed', text: figure(changes.fixed), note: 'cases', tone: changes.fixed ? 'good' : undefined },
    { label: 'Open now', text: figure(open.cases), note: `${figure(open.unowned)} without an owner` },
    { label: 'Device hours', text: decimal(time.hours), note: retries },
  ];
}

export function tablesOf(report: Report): ReportTable[] {
  const { product, brand, time } = report;
  const dayOf = (iso: string) =>
    new Date(iso).toLocaleDateString('en-GB', { dateStyle: 'medium', timeZone: report.zone });
  const timeCells = (each: Pick<Report['time'], 'hours' | 'retryHours'>, largest: number) => [
    { ...hours(each.hours), share: largest ? each.hours / largest : 0 },
    hours(each.retryHours),
  ];
  return [
    {
      title: 'Builds and their readiness',
      headers: ['Build', 'Verdict now'],
      empty: 'No postsubmit plan run began on these days.',
      ...rowsOf(report.builds, 'build', (each) => [
        { text: `${each.product} ${each.build}`, note: each.summary, path: pagePaths.build(each) },
        each.ready ? { text: 'Ready', tone: 'good' } : { text: 'Not ready', tone: 'bad' },
      ]),
    },
    {
      title: 'Broken and fixed',
      headers: ['Module', 'Broken', 'Fixed'],
      empty: 'No notification of these days tells of a broken or fixed case.',
      ...rowsOf(report.changes, 'module', ({ module, broken, fixed }) => [
        { text: module, path: withQuery(pagePaths.notifications(), { module, kind: 'cases', product, brand }) },
        count(broken, 'bad'),
        count(fixed, 'good'),
      ]),
    },
    {
      title: 'Open failures now, by owner and age',
      headers: ['Owner', '< 1 day', '< 7 days', '< 30 days', 'Older', 'Cases'],
      empty: 'No failure is open.',
      ...rowsOf(report.open, 'owner', ({ owner, cases, newCases, byAge }) => [
        {
          text: owner ?? 'Unowned',
          note: newCases > 0 ? `${figure(newCases)} without a known issue` : 'All have a known issue',
          path: withQuery(pagePaths.triage(), { ...(owner ? { owner } : { whose: 'unowned' }), product, brand }),
        },
        ...byAge.map((each) => count(each)),
        count(cases, newCases > 0 ? 'bad' : undefined),
      ]),
    },
    {
      title: 'Flakiest cases now',
      headers: ['Case', 'Flakes', 'Flake rate'],
      empty: 'No case has a flaky record.',
      rows: report.flakiest.map((each) => [
        {
          text: each.case,
          note: `${each.module} · ${variantName(each)}`,
          path: pagePaths.case(each.module, each.case),
        },
        { text: `${each.flakes} of ${each.verdicts}` },
        { text: `${decimal(100 * each.flakeRate)}%`, share: each.flakeRate },
      ]),
    },
    {
      title: 'Suspect devices now',
      headers: ['Device', 'Cases it fails'],
      empty: 'No device is suspect.',
      ...rowsOf(report.suspects, 'device', ({ serial, product, since, caseCount }) => [
        { text: serial, note: `${product} · since ${dayOf(since)}`, path: pagePaths.devices(serial) },
        count(caseCount, 'warn'),
      ]),
    },
    {
      title: 'Performance changes',
      headers: ['Measurement', 'Change'],
      empty: 'No notification of these days tells of a change.',
      ...rowsOf(report.performance, 'change', (change) => {
        const { name, detail, path, label, tone } = changeLine(change.module, change);
        return [
          { text: name, note: `${change.module} · ${detail}`, path },
          { text: label, tone },
        ];
      }),
    },
    {
      title: 'Coverage changes',
      headers: ['Module', 'Before', 'After', 'Points'],
      empty: "No module's coverage has moved.",
      ...rowsOf(report.coverage, 'change', ({ module, before, after, ...variant }) => [
        {
          text: module,
          note: variantName(variant),
          path: withQuery(pagePaths.coverage(module), { variant: variantKey(variant) }),
        },
        { text: `${decimal(before)}%` },
        { text: `${decimal(after)}%` },
        after < before
          ? { text: `−${decimal(before - after)}`, tone: 'bad' }
          : { text: `+${decimal(after - before)}`, tone: 'good' },
      ]),
    },
    {
      title: 'Hours by suite',
      headers: ['Suite', 'Device hours', 'On retries'],
      empty: 'No session began on these days.',
      ...rowsOf(time.suites, 'suite', (each) => [
        { text: each.suite, note: counted(each.sessions, 'session') },
        ...timeCells(each, time.hours),
      ]),
    },
    {
      title: 'Modules that took longest',
      headers: ['Module', 'Device hours', 'On retries'],
      empty: 'No plan run of these days says how long its modules took.',
      rows: time.modules.map((each) => [
        { text: each.module, path: pagePaths.module(each.module) },
        ...timeCells(each, time.modules[0]!.hours),
      ]),
    },
  ];
}
