// The alert job at the shape of a real lab: a thousand modules on two ABIs, of which most are as they were last time.
import assert from 'node:assert/strict';
import { addIssue } from '../../shared/features/issues/store';
import { callApi } from '../../shared/model/api/client';
import { runAlerts } from '../../shared/model/api/jobs';
import type { IssuePatterns } from '../../shared/model/api/known-issues';
import { deleteUpload } from '../../shared/model/api/uploads';
import { ABIS, moduleName, type MonthShape } from '../../testing/inputs/month';
import { startDeployment, succeeding, usageOf } from './usage';
import { openServices } from '../harness/in-process';
import { recentMonth, sessionBytes } from '../harness/month';
import { cpuMs } from '../harness/processes';
import { figure, type Report } from '../harness/report';
import { using } from '../harness/scratch';
import { post, startServer, upload, usedBytes, type Server } from '../harness/server';
import { medianOf, millisecondsOf, repeat } from '../harness/timing';

const ROUNDS = 3;
const ISSUES = 1000;
/** What version 0.1.0 used for the ingest and job of 1,000 modules. */
const RELEASED_USAGE = { calls: 14_000, reads: 22_700 };

/** One product's builds, in order, on one server. */
class Lab {
  private build = -1;
  private attempt = 0;
  private newestUpload = '';

  constructor(
    private readonly server: Server,
    private readonly shape: MonthShape,
  ) {}

  newBuild = () => this.send(this.build + 1, 0);
  retry = () => this.send(this.build, this.attempt + 1);
  deletion = async () => {
    await this.newBuild();
    await callApi(this.server, deleteUpload, { params: { id: this.newestUpload } });
    return this.job();
  };

  /** They cover nothing, so the job has the same to tell as without them. */
  async addIssues(patternsOf: (at: number) => IssuePatterns): Promise<void> {
    const services = openServices(this.server.data);
    const createdAt = new Date().toISOString();
    const issues = Array.from({ length: ISSUES }, (_, at) => ({ id: `${at}`, ...patternsOf(at) }));
    await Promise.all(
      issues.map((issue) => addIssue(services.entities, { ...issue, note: 'Known', author: 'bench', createdAt })),
    ).finally(services.close);
  }

  private async send(build: number, attempt: number) {
    [this.build, this.attempt] = [build, attempt];
    this.newestUpload = (await upload(this.server, sessionBytes(this.shape, { build, product: 0, attempt }))).id;
    return this.job();
  }

  private async job() {
    const { server, shape } = this;
    const [cpuBefore, bytesBefore] = [cpuMs(server.pid), usedBytes(server)];
    const ms = await millisecondsOf(async () => {
      assert.equal(JSON.parse(await post(server, runAlerts.path, Buffer.of())).updateModules, shape.modules);
    });
    const bytes = (usedBytes(server) - bytesBefore) / (shape.modules * ABIS.length);
    return { ms, 'CPU ms': cpuMs(server.pid) - cpuBefore, 'Bytes a module and ABI': bytes };
  }
}

async function medianJob(job: Lab['newBuild']) {
  return medianOf(await repeat(ROUNDS, job));
}

async function onOneMachine(report: Report, shape: MonthShape): Promise<void> {
  const inLab = <Answer>(work: (lab: Lab) => Promise<Answer>, program?: string) =>
    using(startServer(undefined, {}, program), async (server) => {
      const lab = new Lab(server, shape);
      await lab.newBuild();
      return work(lab);
    });
  const released = report.baseline && (await inLab((lab) => medianJob(lab.newBuild), report.baseline));
  const own = await inLab(async (lab) => ({
    build: await medianJob(lab.newBuild),
    retry: await medianJob(lab.retry),
    deletion: await medianJob(lab.deletion),
  }));
  const withIssues = (patternsOf: (at: number) => IssuePatterns) =>
    inLab(async (lab) => (await lab.addIssues(patternsOf), medianJob(lab.newBuild)));
  const narrow = await withIssues((at) => ({ module: moduleName(at), case: `*#known${at}` }));
  const wide = await withIssues((at) =>
    at % 10 ? { module: moduleName(at), case: `*#known${at}` } : { reason: `known fault ${at}` },
  );

  const issues = `${figure(ISSUES)} known issues`;
  report.table(`The job after a file of ${figure(shape.modules)} modules on two ABIs; the median of ${ROUNDS}.`, [
    ...(released ? [{ After: 'A new build, in version 0.1.0', ...released }] : []),
    { After: 'A new build', ...own.build },
    { After: 'A retry', ...own.retry },
    { After: 'Deleting the newest upload', ...own.deletion },
    { After: `A new build, with ${issues}, each of one module`, ...narrow },
    { After: 'The same, but a tenth name only a reason', ...wide },
  ]);
  if (released) report.atLeast('The job after a repeat run', released.ms / own.build.ms, 4, 'times as fast as 0.1.0');
  report.atMost(`The job with ${issues}`, narrow.ms / own.build.ms, 1.5, 'times that with none');
  report.atMost('The same, if a tenth apply to every module', wide.ms / own.build.ms, 1.5, 'times that with none');
  report.atMost('The job after deleting the newest upload', own.deletion.ms / own.build.ms, 2, 'times a new build');
  for (const [work, job] of [['a repeat run', own.build] as const, ['a retry', own.retry] as const])
    report.atMost(`The job's disk for ${work}`, job['Bytes a module and ABI'], 1000, 'bytes a module and ABI');
}

function onDatastore(report: Report, shape: MonthShape): Promise<void> {
  return using(startDeployment(), async (deployment) => {
    const [, repeatRun] = await repeat(2, async (build) => ({
      Ingest: await usageOf(deployment, () =>
        deployment.api.send(sessionBytes(shape, { build, product: 0, attempt: 0 })),
      ),
      Job: await usageOf(deployment, () => succeeding(deployment.runScheduledJob())),
    }));
    report.table(
      'What a repeat run uses of Datastore, counted by the stand-in.',
      Object.entries(repeatRun!).map(([Part, used]) => ({
        Part,
        Calls: used.calls,
        Reads: used.reads,
        Writes: used.writes,
      })),
    );
    const { Ingest: ingest, Job: job } = repeatRun!;
    report.atMost(
      'Ingest and job of a repeat run',
      ingest.calls + job.calls,
      RELEASED_USAGE.calls / 10,
      'Datastore calls',
    );
    report.atMost(
      'Ingest and job of a repeat run',
      ingest.reads + job.reads,
      RELEASED_USAGE.reads / 2,
      'Datastore reads',
    );
  });
}

export default async function job(report: Report): Promise<void> {
  const shape = recentMonth(report.sized({ modules: 200, cases: 10_400 }, {}));
  await onOneMachine(report, shape);
  await onDatastore(report, shape);
}
