// A real lab's CTS runs going in: the time and disk of a repeat run, with and without dEQP, and a small upload behind them.
import assert from 'node:assert/strict';
import { createReadStream, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGzip } from 'node:zlib';
import { median, sum } from 'simple-statistics';
import { postUpload } from '../../shared/model/api/uploads';
import { OBJECTS_FOLDER } from '../../shared/platform/embedded/data-folder';
import { tradefedXml } from '../../testing/inputs';
import { buildOf } from '../../testing/inputs/cases';
import { ABIS, sessionXml, type MonthShape } from '../../testing/inputs/month';
import { monthOf } from '../harness/month';
import { cpuMs, familyOf, peakMib } from '../harness/processes';
import { figure, type Report, type Row } from '../harness/report';
import { scratchFile, using } from '../harness/scratch';
import { ingested, post, startServer, upload, usedBytes, type Server } from '../harness/server';
import { medianOf, millisecondsOf, repeat } from '../harness/timing';
import { saxesPass } from '../peers/floors';

/** What version 0.1.0 took for a repeat run, on the machine of docs/benchmark-results.md. */
const RELEASED_MS = 850;
const LARGE_UPLOADS = 16;
const SMALL_PAUSE_MS = 100;

function diskBytes(server: Server): number {
  const entries = readdirSync(server.data, { recursive: true, withFileTypes: true });
  const objects = entries.filter(
    (entry) => entry.isFile() && entry.parentPath.startsWith(join(server.data, OBJECTS_FOLDER)),
  );
  return usedBytes(server) + sum(objects.map(({ parentPath, name }) => statSync(join(parentPath, name)).size));
}

async function measureUpload(server: Server, shape: MonthShape, file: string) {
  const [diskBefore, cpuBefore] = [diskBytes(server), cpuMs(server.pid)];
  const ms = await millisecondsOf(async () =>
    assert.equal((await upload(server, { file })).counts!.results, shape.cases + shape.deqpCases),
  );
  return { ms, cpuMs: cpuMs(server.pid) - cpuBefore, disk: diskBytes(server) - diskBefore };
}

/** The first file is the first run, and the others are its repeats. */
function measureRuns(shape: MonthShape, files: string[], program?: string) {
  return using(startServer(undefined, {}, program), async (server) => {
    const [first, ...repeats] = await repeat(files.length, (at) => measureUpload(server, shape, files[at]!));
    return { firstMs: first!.ms, ...medianOf(repeats), mib: peakMib(familyOf(server.pid)) };
  });
}

async function repeatRuns(report: Report, shape: MonthShape, repeats: number): Promise<Row[]> {
  const sessionOf = (at: number) => ({ build: Math.floor(at / 2), product: 0, attempt: at % 2 });
  const files = await repeat(1 + repeats, (at) => scratchFile(sessionXml(shape, sessionOf(at))));
  const ours = await measureRuns(shape, files);
  const released = report.baseline ? await measureRuns(shape, files, report.baseline) : undefined;
  const bare = await saxesPass(files[1]!);
  const gzipped = (await buffer(createReadStream(files[1]!).pipe(createGzip()))).length;
  for (const file of files) rmSync(file);

  const runs = (shape.modules + Math.sign(shape.deqpCases)) * ABIS.length;
  const work = `A repeat run of ${figure(runs)} modules and ABIs${shape.deqpCases ? ', with dEQP' : ''}`;
  if (shape.deqpCases) {
    report.atMost(`${work}, upload and ingest`, ours.ms / bare.ms, 1.5, 'times a `saxes` pass');
    report.atMost(`${work}, memory`, ours.mib, 512, 'MiB');
  } else
    report.atLeast(`${work}, upload and ingest`, (released?.ms ?? RELEASED_MS) / ours.ms, 3, 'times as fast as 0.1.0');
  report.atMost(`${work}, disk`, ours.disk / 1e6, (1.5 * gzipped + 1000 * runs) / 1e6, 'MB');

  const rowOf = (program: string, figures: typeof ours): Row => ({
    Cases: shape.cases + shape.deqpCases,
    Program: program,
    'First run, s': figures.firstMs / 1000,
    'Repeat, s': figures.ms / 1000,
    'Of `saxes`': figures.ms / bare.ms,
    'By CPU': figures.cpuMs / bare.cpuMs,
    'Disk, MB': figures.disk / 1e6,
    'Its gzip, MB': gzipped / 1e6,
    'Peak MiB': figures.mib,
  });
  return [rowOf('This', ours), ...(released ? [rowOf('0.1.0', released)] : [])];
}

async function smallBehindLarge(report: Report, shape: MonthShape): Promise<void> {
  const files = await repeat(LARGE_UPLOADS, (build) =>
    scratchFile(sessionXml(shape, { build, product: 0, attempt: 0 })),
  );
  await using(startServer(), async (server) => {
    let day = 0;
    async function waitOfSmall() {
      const small = Buffer.concat([...tradefedXml({ cases: 100, ...buildOf(day++) })]);
      await sleep(SMALL_PAUSE_MS);
      return millisecondsOf(() => upload(server, small));
    }
    const atRest = median(await repeat(11, waitOfSmall));
    const answers = await Promise.all(files.map((file) => post(server, postUpload.path, { file })));
    let isBusy = true;
    const all = (async () => {
      for (const answer of answers) await ingested(server, (JSON.parse(answer) as { id: string }).id);
    })().finally(() => (isBusy = false));
    const behind: number[] = [];
    while (isBusy) behind.push(await waitOfSmall());
    await all;

    const mib = peakMib(familyOf(server.pid).slice(1));
    const row = {
      'At rest, ms': atRest,
      'Behind, median': median(behind),
      First: behind[0]!,
      Slowest: Math.max(...behind),
    };
    report.table(
      `${behind.length} uploads of 100 cases, one after another, while ${LARGE_UPLOADS} of ${figure(shape.cases + shape.deqpCases)} go in.`,
      [{ ...row, 'Workers, MiB': mib }],
    );
    const work = `A small upload behind ${LARGE_UPLOADS} large ones`;
    report.atMost(`${work}, median`, median(behind) / atRest, 5, 'times its wait at rest');
    report.atMost(`${work}, memory of the workers`, mib, 512, 'MiB');
  });
  for (const file of files) rmSync(file);
}

export default async function labIngest(report: Report): Promise<void> {
  const shape = monthOf(report);
  const deqpCases = report.sized(200_000, 2_000_000);
  report.table(
    'Each has a new server. A repeat is the median of the retries and new builds that follow the first run.',
    [
      ...(await repeatRuns(report, shape, report.sized(1, 5))),
      ...(await repeatRuns(report, { ...shape, deqpCases }, report.sized(1, 3))),
    ],
  );
  await smallBehindLarge(report, { ...shape, deqpCases: report.sized(20_000, 200_000, deqpCases) });
}
