// Counts what a repeat run uses of Datastore, upload and ingest together, and what an idle alert job does.
import assert from 'node:assert/strict';
import { NO_STATE } from '../../shared/features/breakages/rules/module-state';
import { testEntity } from '../../shared/features/runs/store/test';
import { tradefedXml, type InputOptions } from '../../testing/inputs';
import { buildOf, DAY_MS } from '../../testing/inputs/cases';
import { figure, type Report, type Row } from '../harness/report';
import { using } from '../harness/scratch';
import { postReport, startDeployment, succeeding, usageOf, type Deployment } from './usage';

const [SMALL, LARGE, MODULES] = [20_000, 200_000, 5000];

const FORMATS = {
  'host report': postReport,
  Tradefed: ({ api }: Deployment, options: InputOptions) => api.send(Buffer.concat([...tradefedXml(options)])),
};
const OTHER_SHAPES = {
  shuffled: { shuffled: true },
  'long names': { nameLength: 300 },
  '1% renamed': { changingNames: 0.01 },
  '20% failing': { failureShare: 0.2 },
};

/** One call for the cases, and five transactions, as its source has them. */
function aospRow(cases: number): Row {
  return { Cases: cases, Input: 'AOSP 9, not measured', Calls: 17, Writes: Math.ceil(cases / 500) + 5 };
}

async function repeatRuns(report: Report, deployment: Deployment): Promise<void> {
  const rows: Row[] = [];
  async function count(input: string, send: typeof postReport, shape: InputOptions) {
    // Blocks are keyed by their content, so a row that had the names or results of another would find them stored.
    const [day, options] = [2 * rows.length, { failureShare: 0.001, ...shape, family: `Row${rows.length}x` }];
    const first = await usageOf(deployment, () => send(deployment, { ...options, ...buildOf(day) }));
    const used = await usageOf(deployment, () => send(deployment, { ...options, ...buildOf(day + 1) }));
    assert.equal((await deployment.api.list(`/tests/Cts${options.family}0TestCases/runs`)).length, 2);
    const bytes = used.bytesWritten / shape.cases;
    rows.push({
      Cases: shape.cases,
      Input: input,
      Calls: used.calls,
      Writes: used.writes,
      Reads: used.reads,
      'Bytes a case': bytes,
      'First run: writes': first.writes,
      'First run: bytes a case': first.bytesWritten / shape.cases,
    });
    return { ...used, bytes };
  }

  for (const cases of report.sized([SMALL], [SMALL, LARGE])) {
    for (const [format, send] of Object.entries(FORMATS)) {
      const { calls, writes, bytes } = await count(format, send, { cases });
      const work = `A repeat run of ${figure(cases)} cases (${format})`;
      report.atMost(work, writes, cases === SMALL ? 10 : 40, 'entity writes');
      if (cases !== SMALL) continue;
      report.atMost(work, calls, 8, 'Datastore calls');
      report.atMost(work, bytes, 1, 'entity byte a case');
    }
    for (const [name, shape] of Object.entries(cases === SMALL ? OTHER_SHAPES : {})) {
      await count(`Tradefed, ${name}`, FORMATS.Tradefed, { cases, ...shape });
    }
    rows.push(aospRow(cases));
  }
  report.table(
    "A module's second run on one device, with 0.1% failing and no durations. AOSP's figures are counted from its source.",
    rows,
  );
}

/** The modules are written as the job leaves them: each is next due when it would have gone quiet. */
async function idleJob(report: Report, deployment: Deployment): Promise<void> {
  const test = { version: 1, dueAt: Date.now() + DAY_MS };
  const tests = Array.from({ length: MODULES }, (_, at) => testEntity(`Idle${at}`, test, NO_STATE));
  await deployment.cloud.services.entities.put(tests);
  const runJob = () => succeeding(deployment.runScheduledJob());
  // The first takes up the runs above, and the second finds that they are old.
  await runJob();
  await runJob();
  const { calls } = await usageOf(deployment, runJob);
  report.atMost(`An alert job with nothing pending, at ${figure(MODULES)} modules`, calls, 7, 'Datastore calls');
}

export default function datastore(report: Report): Promise<void> {
  return using(startDeployment(), async (deployment) => {
    await repeatRuns(report, deployment);
    await idleJob(report, deployment);
  });
}
