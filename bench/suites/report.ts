// The report of a week on a real lab's month, and with ten times the history before that week.
import assert from 'node:assert/strict';
import { callApi } from '../../shared/model/api/client';
import { getReport } from '../../shared/model/api/report';
import { addDays, DAY_MS } from '../../shared/model/days';
import type { MonthShape } from '../../testing/inputs/month';
import { describeMonth, monthFolder, monthOf } from '../harness/month';
import type { Report } from '../harness/report';
import { using } from '../harness/scratch';
import { startServer } from '../harness/server';
import { medianOf, repeat } from '../harness/timing';
import { firstCall } from './month-reads';

const ROUNDS = 5;

/** Of the days that end with the last build. */
async function measure(shape: MonthShape, days: number) {
  const folder = await monthFolder(shape);
  const to = new Date(shape.firstStart + (shape.builds - 1) * 1.5 * DAY_MS).toISOString().slice(0, 10);
  const query = { from: addDays(to, 1 - days), to };
  const made = await using(startServer(folder), (server) => callApi(server, getReport, { query }));
  assert(made.builds.total > 0 && made.time.modules.length > 0, 'The report is empty. Delete the cached month.');
  const timeOf = async (path: string) => medianOf(await repeat(ROUNDS, () => firstCall(folder, path)));
  const [modules, report] = [await timeOf('/tests?limit=1000'), await timeOf(`/report?${new URLSearchParams(query)}`)];
  return {
    Builds: shape.builds,
    Retries: shape.retries,
    Days: days,
    Verdicts: made.builds.total,
    'Open cases': made.open.cases,
    'Modules, ms': modules.ms,
    'Report, ms': report.ms,
    'Report again, ms': report.againMs,
  };
}

export default async function reportOfWeek(report: Report): Promise<void> {
  const shape = monthOf(report);
  const builds = report.sized(3, 4);
  const month = await measure(shape, 7);
  // Without retries, since filling ten whole months would take an hour. Three days hold two builds of either.
  const short = await measure({ ...shape, builds, retries: 0 }, 3);
  const long = await measure({ ...shape, builds: 10 * builds, retries: 0 }, 3);
  report.table(
    `The month is ${describeMonth(shape)}. First calls, the median of ${ROUNDS} new servers. Its notifications bear ` +
      'the day on which the folder was filled, so these reports read none.',
    [month, short, long],
  );
  const ratio = month['Report, ms'] / month['Modules, ms'];
  report.atMost("A week's report, first call", ratio, 5, 'times the list of modules');
  report.atMost('A report with ten times the history', long['Report, ms'] / short['Report, ms'], 1.25, 'times as long');
}
