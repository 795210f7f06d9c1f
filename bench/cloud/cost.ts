// Counts the operations behind one report, and prices a month of a large lab from them.
import { mean, sum } from 'simple-statistics';
import { buildOf, DAY_MS } from '../../testing/inputs/cases';
import { PRODUCTS } from '../../testing/inputs/year';
import { figure, type Report, type Row } from '../harness/report';
import { using } from '../harness/scratch';
import { postReport, startDeployment, succeeding, usageOf, type Deployment } from './usage';

const CASES = 1000;
const REPORTS_A_DAY = 10_000_000 / CASES;
/** The default schedule. */
const JOBS_A_DAY = (24 * 60) / 2;
/** The job keeps the state of 30 builds, and only then starts to delete any. */
const [DAYS, COUNTED_DAYS] = [36, 5];
/** Assumed, since the stand-ins have none of Google's latency. */
const SECONDS = { report: 1.5, idleJob: 0.2 };

/** Each item's unconfirmed price in dollars, and for how many. */
const PRICES = {
  reads: ['Entity reads', 0.06, 100_000],
  writes: ['Entity writes', 0.18, 100_000],
  deletes: ['Entity deletes', 0.02, 100_000],
  objectWrites: ['Bucket writes', 0.005, 1000],
  objectReads: ['Bucket reads', 0.0004, 1000],
  seconds: ['Function seconds, at one CPU and 4 GiB', 0.034, 1000],
  objectGb: ['GB added to the bucket', 0.02, 1],
  entityGb: ['GB of entities added, at most', 0.18, 1],
} as const;

async function meanUsage(deployment: Deployment) {
  const runJob = () => succeeding(deployment.runScheduledJob());
  const rounds = [];
  for (let day = 1; day <= DAYS; day++) {
    for (const [at, product] of PRODUCTS.entries()) {
      const build = { ...buildOf(day, Date.now() - DAYS * DAY_MS), seed: day * PRODUCTS.length + at, product };
      const report = await usageOf(deployment, () =>
        postReport(deployment, { ...build, cases: CASES, failureShare: 0.001 }),
      );
      if (day <= DAYS - COUNTED_DAYS - 1) continue;
      const job = await usageOf(deployment, runJob);
      if (day > DAYS - COUNTED_DAYS) rounds.push({ report, job, idle: await usageOf(deployment, runJob) });
    }
  }
  const meanOf = (kind: string) =>
    Object.fromEntries(
      Object.keys(rounds[0][kind]).map((name) => [name, mean(rounds.map((each) => each[kind][name]))]),
    );
  const objectBytes = [...deployment.cloud.storage.objects.values()].at(-1).content.length;
  return { report: { ...meanOf('report'), objectBytes }, job: meanOf('job'), idle: meanOf('idle') };
}

function usageRow(work: string, used): Row {
  return {
    'For each': work,
    Calls: used.calls,
    'Entity reads': used.reads,
    Writes: used.writes,
    Deletes: used.deletes,
    'Bytes written': used.bytesWritten,
    'Bytes in the bucket': used.objectBytes ?? 0,
  };
}

export default async function cost(report: Report): Promise<void> {
  const used = await using(startDeployment(), meanUsage);
  report.table(
    `Counted over the last ${COUNTED_DAYS} of ${DAYS} daily builds of one module on ${PRODUCTS.length} variants:`,
    [
      usageRow(`Report of ${figure(CASES)} cases, uploaded and ingested`, used.report),
      usageRow('Alert job for that one report', used.job),
      usageRow('Alert job with nothing to do', used.idle),
    ],
  );

  const daily = (name: string) =>
    REPORTS_A_DAY * (used.report[name] + (used.job[name] ?? 0)) + JOBS_A_DAY * (used.idle[name] ?? 0);
  const derived = {
    seconds: REPORTS_A_DAY * SECONDS.report + JOBS_A_DAY * SECONDS.idleJob,
    objectGb: daily('objectBytes') / 1e9,
    entityGb: daily('bytesWritten') / 1e9,
  };
  const rows = Object.entries(PRICES).map(([name, [item, dollars, per]]) => {
    const amount = 30 * (derived[name] ?? daily(name));
    return {
      Item: item,
      'In 30 days': amount,
      'Price assumed': `$${dollars} for ${figure(per)}`,
      Dollars: (amount * dollars) / per,
    };
  });
  report.table(
    `${figure(REPORTS_A_DAY)} such reports a day, each with a job of its own. The functions' time is assumed: ${SECONDS.report} s a report and ${SECONDS.idleJob} s an idle job.`,
    [...rows, { Item: '**Total**', Dollars: sum(rows.map((row) => row.Dollars)) }],
  );

  const perSecond = (100 * REPORTS_A_DAY) / (DAY_MS / 1000);
  report.table('At 100 times that, spread evenly over the day:', [
    { 'A second': 'Reports', Count: perSecond },
    { 'A second': 'Entity writes', Count: perSecond * (used.report.writes + used.job.writes) },
    { 'A second': "The alert job's Datastore calls", Count: perSecond * (used.job.calls - used.idle.calls) },
  ]);
}
