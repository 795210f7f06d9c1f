// Every figure comes from the store, so any thread or instance gives the same answer.
import { route, type Route } from '../../http/route';
import { getMetrics } from '../../model/api/metrics';
import { readCounts } from '../../storage/counters';
import type { Services } from '../../storage/services';
import { readBacklog } from '../notifications';
import { scanTasks } from '../runs';
import { listQueued } from '../uploads';

type Metric = [name: string, value: number, help: string];

async function pendingTimes({ entities }: Services): Promise<number[]> {
  const times: number[] = [];
  for await (const { sinceMs } of scanTasks(entities)) times.push(sinceMs);
  return times;
}

async function readMetrics(services: Services): Promise<Metric[]> {
  const { entities, now } = services;
  await services.counters.save();
  const [queued, pending, { waitingMs, unsentMs }, counts] = await Promise.all([
    listQueued(entities).then((uploads) => uploads.map(({ queuedAt }) => queuedAt)),
    pendingTimes(services),
    readBacklog(services),
    readCounts(entities),
  ]);
  const at = now();
  const ageOfOldest = (times: number[]) => (at - times.reduce((first, time) => Math.min(first, time), at)) / 1000;
  return [
    ['vts_queued_uploads', queued.length, 'Uploads that wait for an ingest or are in one.'],
    ['vts_queue_age_seconds', ageOfOldest(queued), 'How long the oldest of them has been queued.'],
    ['vts_uploads_rejected_total', counts.uploadsRejected, 'Uploads that ingest rejected for what they hold.'],
    ['vts_uploads_set_aside_total', counts.uploadsSetAside, 'Times that an upload was set aside after failed ingests.'],
    ['vts_contention_retries_total', counts.contentionRetries, 'Transactions that lost a race and were run again.'],
    ['vts_pending_runs', pending.length, 'Runs and other changes that the alert job has yet to take in.'],
    ['vts_alert_lag_seconds', ageOfOldest(pending), 'How long the oldest of them has waited.'],
    ['vts_waiting_notifications', waitingMs.length, 'Notifications that are in no message yet.'],
    ['vts_undelivered_messages', unsentMs.length, 'Mail and chat messages that have yet to be sent.'],
    ['vts_undelivered_age_seconds', ageOfOldest([...waitingMs, ...unsentMs]), 'The age of the oldest of either.'],
  ];
}

function linesOf([name, value, help]: Metric): string {
  return `# HELP ${name} ${help}\n# TYPE ${name} ${name.endsWith('_total') ? 'counter' : 'gauge'}\n${name} ${value}\n`;
}

export const metricRoutes: Route[] = [
  route(getMetrics, async ({ response }, services) => {
    response.type('text/plain; version=0.0.4').send((await readMetrics(services)).map(linesOf).join(''));
    return undefined;
  }),
];
