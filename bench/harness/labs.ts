// Data folders with a history, which the benchmarks of reads share. Each is filled once, through the API.
import type { Connection } from '../../shared/model/api/client';
import { runAlerts } from '../../shared/model/api/jobs';
import { postHostReport, postUpload } from '../../shared/model/api/uploads';
import {
  DAILY,
  LARGE,
  LARGE_DAYS,
  LARGE_PLAN_MODULES,
  PRODUCTS,
  uploadsOfDay,
  type LabShape,
} from '../../testing/inputs/year';
import { figure, type Report, type Row } from './report';
import { scratchFolder, using } from './scratch';
import { drained, post, startServer } from './server';
import { findSubject, type Subject } from './subject';

const ALERTED_DAYS = 2;
const DAYS_IN_FLIGHT = 10;
const END_MS = Date.now();
export const SMALL: LabShape = { days: 3, modules: 3, cases: 100 };

const folders = new Map<string, Promise<string>>();

export function yearOf(report: Report): LabShape {
  const [days, modules, largeCases] = report.sized([100, 3, 10_000], [365, 8, 100_000], [365, 400, 100_000]);
  return { days, modules, cases: 100, largeCases };
}

export function describeLab({ days, modules, cases, largeCases = 0 }: LabShape): string {
  return (
    `${days} days of ${modules} modules of ${cases} cases on ${PRODUCTS.length} variants ` +
    `(${figure(days * modules * PRODUCTS.length)} runs), and ${LARGE_DAYS} days of a plan of ${LARGE_PLAN_MODULES} ` +
    `more modules whose largest has ${figure(largeCases)} cases`
  );
}

async function fill(server: Connection, shape: LabShape): Promise<void> {
  for (let age = shape.days - 1; age >= 0; age--) {
    for (const { file, report } of uploadsOfDay(shape, age, END_MS)) {
      await Promise.all([post(server, postUpload.path, file), post(server, postHostReport.path, report)]);
    }
    if (age < ALERTED_DAYS || age % DAYS_IN_FLIGHT === 0) await drained(server);
    // A year of runs can take the job longer than `fetch` waits.
    if (age < ALERTED_DAYS) await post(server, runAlerts.path, Buffer.of());
  }
}

export function labFolder(shape: LabShape): Promise<string> {
  const key = JSON.stringify(shape);
  if (!folders.has(key)) {
    const folder = scratchFolder();
    folders.set(
      key,
      using(startServer(folder), (server) => fill(server, shape)).then(() => folder),
    );
  }
  return folders.get(key)!;
}

/** What to read: a daily module of a small lab and of the year, and the year's large module. */
export type Subjects = Record<'Small' | 'Year' | 'Large run', Subject>;

export function describeSubjects(report: Report): string {
  return (
    `Small is ${SMALL.days} days of ${SMALL.modules} modules. Year and Large run are a daily module and the largest ` +
    `of one lab: ${describeLab(yearOf(report))}.`
  );
}

/** Runs `work` with a new server on each of the two labs. */
export async function withSubjects<Answer>(
  report: Report,
  work: (subjects: Subjects) => Promise<Answer>,
  start: (folder: string) => Promise<Subject['server']> = startServer,
): Promise<Answer> {
  const [smallFolder, yearFolder] = [await labFolder(SMALL), await labFolder(yearOf(report))];
  return using(start(smallFolder), (small) =>
    using(start(yearFolder), async (year) =>
      work({
        Small: await findSubject(small, DAILY),
        Year: await findSubject(year, DAILY),
        'Large run': await findSubject(year, LARGE),
      }),
    ),
  );
}

/** One after another, so that none disturbs the next. */
export async function forEachSubject<Value>(subjects: Partial<Subjects>, work: (subject: Subject) => Promise<Value>) {
  const values: Record<string, Value> = {};
  for (const [name, subject] of Object.entries(subjects)) values[name] = await work(subject);
  return values;
}

/** Each subject's time, and the longest as a multiple of the small one's. */
export function timesRow(figures: Record<string, { ms: number }>): Row {
  const { Small, ...others } = Object.fromEntries(Object.entries(figures).map(([name, { ms }]) => [name, ms]));
  return { Small: Small!, ...others, 'Worst, over Small': Math.max(...Object.values(others)) / Small! };
}
