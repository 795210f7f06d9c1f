// Two builds of a very large run in several shapes: ingest beside a bare XML pass, the alert job, and reads meanwhile.
import assert from 'node:assert/strict';
import { rmSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { quantile, sum } from 'simple-statistics';
import { callApi } from '../../shared/model/api/client';
import { getGrid } from '../../shared/model/api/history';
import { runAlerts } from '../../shared/model/api/jobs';
import { listCases, listRuns } from '../../shared/model/api/runs';
import { getTest, listTests } from '../../shared/model/api/tests';
import { junitXml, tradefedXml, type InputOptions } from '../../testing/inputs';
import { buildOf } from '../../testing/inputs/cases';
import { cpuMs, familyOf, peakMib } from '../harness/processes';
import { figure, type Report, type Row } from '../harness/report';
import { scratchFile, using } from '../harness/scratch';
import { startServer, upload, type Server } from '../harness/server';
import { millisecondsOf, repeat } from '../harness/timing';
import { saxesPass } from '../peers/floors';

type Shape = InputOptions & { name: string; generate?: typeof junitXml };

/** As in a whole CTS run, where one module, dEQP, has most of the cases. */
const CTS = { cases: 2_200_000, modules: 830, largestModule: 2_000_000, failureShare: 0.001, skipShare: 0.005 };
const SHAPES: Shape[] = [
  { name: 'CTS', ...CTS },
  { name: 'CTS, shuffled, 1% renamed', ...CTS, shuffled: true, changingNames: 0.01 },
  { name: 'Short names', cases: 400_000, modules: 40, nameLength: 6, failureShare: 0.001 },
  { name: 'Long names', cases: 200_000, modules: 40, nameLength: 300, failureShare: 0.001 },
  { name: 'All failing', cases: 500_000, failureShare: 1, traceFrames: 10 },
  { name: 'JUnit', cases: 300_000, generate: junitXml },
];
const MODULE = 'CtsGenerated0TestCases';
const READS_AT_REST = 200;
const READ_PAUSE_MS = 10;

/** The shapes that no target names are smaller unless the size is full. */
function scaled(shape: Shape, report: Report): Shape {
  const scale = report.sized(0.1, 1, shape.cases === CTS.cases || shape.failureShare === 1 ? 1 : 5);
  const [cases, modules, largestModule] = [shape.cases, shape.modules, shape.largestModule];
  return {
    ...shape,
    cases: cases * scale,
    modules: modules && modules * scale,
    largestModule: largestModule && largestModule * scale,
  };
}

function fileOf({ generate = tradefedXml, ...options }: Shape, build: number): Promise<string> {
  return scratchFile(generate({ ...options, ...buildOf(build) }));
}

async function spent(server: Server, work: () => Promise<unknown>) {
  const before = cpuMs(server.pid);
  return { ms: await millisecondsOf(work), cpuMs: cpuMs(server.pid) - before };
}

async function measureBuild(server: Server, shape: Shape, build: number) {
  const file = await fileOf(shape, build);
  const bare = await saxesPass(file);
  const ingest = await spent(server, async () => {
    const query = shape.generate ? { module: MODULE, build: buildOf(build).build } : {};
    assert.equal((await upload(server, { file }, query)).counts!.results, shape.cases);
  });
  const job = await spent(server, () => callApi(server, runAlerts));
  const params = { module: MODULE };
  const [run] = (await callApi(server, listRuns, { params })).items;
  assert((await callApi(server, getTest, { params })).failCount >= run!.failCount, 'Each failure is a breakage.');
  const megabytes = statSync(file).size / 1e6;
  rmSync(file);
  // In the order in which they start.
  const [serverMib, ingestMib, jobMib] = familyOf(server.pid).map((pid) => peakMib([pid]));
  return { megabytes, bare, ingest, job, mib: { server: serverMib!, ingest: ingestMib!, job: jobMib! } };
}

/** Someone browses a small module, at rest and then while a third build goes in. */
async function measureReads(server: Server, shape: Shape) {
  const file = await fileOf(shape, 3);
  const params = { module: 'CtsGenerated1TestCases' };
  const { id } = (await callApi(server, listRuns, { params })).items[0]!;
  const reads = [
    () => callApi(server, listTests),
    () => callApi(server, listRuns, { params }),
    () => callApi(server, getGrid, { params }),
    () => callApi(server, listCases, { params: { ...params, id } }),
  ];
  const read = (turn: number) => sleep(READ_PAUSE_MS).then(() => millisecondsOf(reads[turn % reads.length]!));
  await repeat(READS_AT_REST / 5, read);
  const atRest = await repeat(READS_AT_REST, read);
  const meanwhile: number[] = [];
  let isIn = false;
  const ingest = upload(server, { file }).finally(() => (isIn = true));
  while (!isIn) meanwhile.push(await read(meanwhile.length));
  await ingest;
  rmSync(file);
  return { atRest, meanwhile };
}

type Reads = Awaited<ReturnType<typeof measureReads>>;

function reportReads(report: Report, { atRest, meanwhile }: Reads): void {
  const rowOf = (when: string, times: number[]) => ({
    When: when,
    Reads: times.length,
    'Median, ms': quantile(times, 0.5),
    '95th percentile, ms': quantile(times, 0.95),
    'Slowest, ms': quantile(times, 1),
  });
  report.table("One client reads the list of modules, and a small module's runs, grid and cases, in turn.", [
    rowOf('At rest', atRest),
    rowOf('While a CTS run goes in', meanwhile),
  ]);
  const ratio = quantile(meanwhile, 0.95) / quantile(atRest, 0.95);
  report.atMost('Reads while a CTS run goes in, 95th percentile', ratio, 5, 'times that at rest');
}

type Build = Awaited<ReturnType<typeof measureBuild>>;

function rowOf(shape: Shape, { megabytes, bare, ingest, mib, job }: Build, at: number): Row {
  return {
    ...(at === 0 && { Shape: shape.name, Cases: shape.cases, MB: megabytes }),
    Build: at + 1,
    '`saxes`, s': bare.ms / 1000,
    'Ingest, s': ingest.ms / 1000,
    Ratio: ingest.ms / bare.ms,
    'By CPU': ingest.cpuMs / bare.cpuMs,
    'Job, s': job.ms / 1000,
    'Job by CPU, of ingest': job.cpuMs / ingest.cpuMs,
    'Server, MiB': mib.server,
    'Ingest, MiB': mib.ingest,
    'Job, MiB': mib.job,
  };
}

function judge(report: Report, { name, cases }: Shape, first: Build, second: Build): void {
  const work = `${figure(cases)} cases (${name})`;
  const ratio = (first.ingest.ms + second.ingest.ms) / (first.bare.ms + second.bare.ms);
  report.atMost(`${work}, upload and ingest`, ratio, 4, 'times a `saxes` pass');
  report.atMost(`${work}, memory of all three processes`, sum(Object.values(second.mib)), 512, 'MiB');
  report.atMost(`${work}, the job after a second run`, second.job.ms / second.ingest.ms, 1, 'times its ingest');
}

export default async function largeRuns(report: Report): Promise<void> {
  const rows: Row[] = [];
  const reads: Reads[] = [];
  for (const whole of SHAPES) {
    const shape = scaled(whole, report);
    await using(startServer(), async (server) => {
      const builds = await repeat(2, (at) => measureBuild(server, shape, at + 1));
      rows.push(...builds.map((build, at) => rowOf(shape, build, at)));
      if (whole.cases === CTS.cases) judge(report, shape, builds[0]!, builds[1]!);
      if (whole === SHAPES[0]) reads.push(await measureReads(server, shape));
    });
  }
  report.table('Each shape has a new server. Memory is the peak so far of each process.', rows);
  reportReads(report, reads[0]!);
}
