// The triage queue on a real lab's month, and with ten times the history.
import assert from 'node:assert/strict';
import { sum } from 'simple-statistics';
import { callApi } from '../../shared/model/api/client';
import { putOwners } from '../../shared/model/api/owners';
import { listQueue } from '../../shared/model/api/triage';
import { moduleName, type MonthShape } from '../../testing/inputs/month';
import { describeMonth, monthFolder, monthOf } from '../harness/month';
import type { Report } from '../harness/report';
import { using } from '../harness/scratch';
import { startServer } from '../harness/server';
import { medianOf, repeat } from '../harness/timing';
import { firstCall } from './month-reads';

const ROUNDS = 5;
const TEAMS = 20;

async function measure(shape: MonthShape) {
  const folder = await monthFolder(shape);
  const rules = Array.from({ length: shape.modules }, (_, at) => ({
    module: moduleName(at),
    owner: `Team ${at % TEAMS}`,
  }));
  const { items } = await using(startServer(folder), async (server) => {
    await callApi(server, putOwners, { body: { rules } });
    return callApi(server, listQueue, { query: { limit: 1000 } });
  });
  assert(items.length > 0, 'The queue is empty. Delete the cached month.');
  const timeOf = async (path: string) => medianOf(await repeat(ROUNDS, () => firstCall(folder, path)));
  const [modules, queue] = [await timeOf('/tests?limit=1000'), await timeOf('/triage?limit=1000')];
  return {
    Builds: shape.builds,
    Retries: shape.retries,
    'Open breakages': sum(items.map(({ count }) => count)),
    'Modules, ms': modules.ms,
    'Queue, ms': queue.ms,
    'Queue again, ms': queue.againMs,
  };
}

export default async function triage(report: Report): Promise<void> {
  const shape = monthOf(report);
  const builds = report.sized(3, 4);
  const month = await measure(shape);
  // Without retries, since filling ten whole months would take an hour.
  const short = await measure({ ...shape, builds, retries: 0 });
  const long = await measure({ ...shape, builds: 10 * builds, retries: 0 });
  report.table(
    `The month is ${describeMonth(shape)}. Each module has a rule. First calls, the median of ${ROUNDS} new servers.`,
    [month, short, long],
  );
  report.atMost(
    'The triage queue, first call',
    month['Queue, ms'] / month['Modules, ms'],
    5,
    'times the list of modules',
  );
  report.atMost('The queue with ten times the history', long['Queue, ms'] / short['Queue, ms'], 1.25, 'times as long');
}
