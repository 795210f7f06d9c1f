// What a real lab reads after a month, and the shapes at which reads once grew faster than their answers.
import assert from 'node:assert/strict';
import { median, sum } from 'simple-statistics';
import { callApi } from '../../shared/model/api/client';
import { getGrid } from '../../shared/model/api/history';
import { listPlanRuns } from '../../shared/model/api/plans';
import { mix } from '../../testing/inputs/cases';
import { buildId, moduleName, type MonthShape } from '../../testing/inputs/month';
import { describeMonth, monthFolder, monthOf } from '../harness/month';
import { cpuMs, peakMib } from '../harness/processes';
import { figure, type Report, type Row } from '../harness/report';
import { using } from '../harness/scratch';
import { startServer, upload, type Server } from '../harness/server';
import { medianOf, millisecondsOf, repeat } from '../harness/timing';

const ROUNDS = 3;
const MODULES = '/tests?limit=1000';
const SMALL_READ = `/tests/${moduleName(1)}/runs?limit=10`;
const LISTS = ['/green-builds', '/plan-runs', '/filter-values'];
/** Of version 0.1.0 on two cores, for a command that is given no baseline. */
const BASELINE_MS = { gate: 4200, compare: 1700 };

/** Drops the answer as it comes, so that the client's own work delays none of its other requests. */
async function get({ baseUrl }: Server, path: string): Promise<void> {
  const response = await fetch(`${baseUrl}/api/v1${path}`);
  assert(response.ok, `${path} answered ${response.status}`);
  await response.body!.pipeTo(new WritableStream());
}

/** On a new server, so that nothing is cached or compiled, but for what any request needs. */
export async function firstCall(folder: string, path: string, program?: string) {
  return using(startServer(folder, {}, program), async (server) => {
    await repeat(3, () => get(server, SMALL_READ));
    const cpuBefore = cpuMs(server.pid);
    const ms = await millisecondsOf(() => get(server, path));
    const [cpu, mib] = [cpuMs(server.pid) - cpuBefore, peakMib([server.pid])];
    return { ms, cpu, mib, againMs: program ? NaN : await millisecondsOf(() => get(server, path)) };
  });
}

/** The slowest of small reads, made one after another while a first call of `path` lasts. */
function slowestDuring(folder: string, path: string): Promise<number> {
  return using(startServer(folder), async (server) => {
    await repeat(3, () => get(server, SMALL_READ));
    let isOver = false;
    const long = get(server, path).finally(() => (isOver = true));
    let slowest = 0;
    do slowest = Math.max(slowest, await millisecondsOf(() => get(server, SMALL_READ)));
    while (!isOver);
    await long;
    return slowest;
  });
}

/** Uploads the coverage of files of 1,000 lines, and answers with the path of its export. */
function addCoverage(folder: string, files: number): Promise<string> {
  const fileOf = (file: number) => {
    const lines = Array.from({ length: 1000 }, (_, at) => `DA:${at + 1},${mix(file, at) % 4}\n`);
    return `SF:src/file${file}.c\n${lines.join('')}end_of_record\n`;
  };
  const lcov = Buffer.from(Array.from({ length: files }, (_, file) => fileOf(file)).join(''));
  return using(startServer(folder), async (server) => {
    const { runs } = await upload(server, lcov, { module: 'Covered', build: '1' });
    return `/tests/Covered/runs/${runs![0]!.id}/coverage/lcov`;
  });
}

async function readsOfMonth(report: Report, shape: MonthShape): Promise<void> {
  const folder = await monthFolder(shape);
  const [base, head] = [2, 1].map((back) => `build:${buildId(shape.builds - back)}`);
  const ofBuilds = { gate: `/gate?head=${head}`, compare: `/compare?base=${base}&head=${head}` };
  const grid = `/tests/${moduleName(0)}/grid`;
  const rows: Row[] = [];
  async function measure(path: string, program?: string): Promise<number> {
    const data = program ? await monthFolder(shape, program) : folder;
    const { ms, cpu, mib, againMs } = medianOf(
      await repeat(program ? 1 : ROUNDS, () => firstCall(data, path, program)),
    );
    const Read = `\`${path}\`${program ? ', version 0.1.0' : ''}`;
    rows.push({ Read, 'First call, ms': ms, 'Its CPU, ms': cpu, 'Second call, ms': program ? '' : againMs, MiB: mib });
    return ms;
  }

  const modulesMs = await measure(MODULES);
  const ofModules = 'times the list of modules';
  for (const path of LISTS) report.atMost(`\`${path}\`, first call`, (await measure(path)) / modulesMs, 2, ofModules);
  for (const [name, factor] of [
    ['gate', 10],
    ['compare', 5],
  ] as const) {
    const ms = await measure(ofBuilds[name]);
    const baselineMs = report.baseline ? await measure(ofBuilds[name], report.baseline) : BASELINE_MS[name];
    const baseline = report.baseline ? 'version 0.1.0' : `${figure(baselineMs)} ms`;
    report.atLeast(`\`${name}\` of a build, first call`, baselineMs / ms, factor, `times as fast as ${baseline}`);
  }
  await measure(grid);
  report.table(`The month is ${describeMonth(shape)}. Ours is the median of ${ROUNDS} new servers.`, rows);

  const waits: Row[] = [];
  for (const path of [ofBuilds.gate, ofBuilds.compare, grid, await addCoverage(folder, report.sized(50, 1000))]) {
    waits.push({
      During: `\`${path.replace(/runs\/[^/]+/, 'runs/{id}')}\``,
      'Slowest, ms': median(await repeat(ROUNDS, () => slowestDuring(folder, path))),
    });
  }
  report.table("Another client reads a module's newest runs, again and again.", waits);
  const slowest = Math.max(...waits.map((row) => Number(row['Slowest, ms'])));
  report.atMost('The slowest request during a gate, compare, grid or export', slowest / modulesMs, 4, ofModules);
}

function junitOf(names: string[]): Buffer {
  const cases = names.map((name) => `<testcase classname="example.Suite" name="${name}"/>`);
  return Buffer.from(`<testsuite name="suite">${cases.join('\n')}</testsuite>`);
}

async function uploadsThatAddUp(report: Report): Promise<void> {
  const [count, window] = report.sized([200, 50], [800, 100]);
  const times = await using(startServer(), async (server) => {
    const send = (at: number, build: string) =>
      millisecondsOf(() => upload(server, junitOf(['a', 'b']), { module: `Module${at}`, plan: 'unit', build }));
    // The worker starts, and its code is compiled, on another plan run.
    await repeat(window, (at) => send(at, '1'));
    const times = await repeat(count, (at) => send(window + at, '2'));
    const { items } = await callApi(server, listPlanRuns, { query: { build: '2' } });
    assert.equal(items[0]?.modulesDone, count);
    return times;
  });
  const [first, last] = [sum(times.slice(0, window)), sum(times.slice(-window))];
  report.table(
    `${count} uploads of a module each add up to one plan run. Each waits until the one before is ingested.`,
    [{ [`First ${window}, ms`]: first, [`Last ${window}, ms`]: last, 'All, ms': sum(times) }],
  );
  report.atMost(`The last ${window} uploads to one plan run`, last / first, 1.1, `times the first ${window}`);
}

async function namesThatNeverRepeat(report: Report): Promise<void> {
  const rows: Row[] = [];
  for (const cases of report.sized([2000], [20_000], [20_000, 100_000])) {
    const folder = await using(startServer(), async (server) => {
      await repeat(50, (run) => {
        const names = Array.from({ length: cases }, (_, at) => `test${at}[Value@${mix(run, at).toString(16)}]`);
        return upload(server, junitOf(names), { module: moduleName(1), build: String(run + 1) });
      });
      return server.data;
    });
    const gridOf = (runs: number) => `/tests/${moduleName(1)}/grid?runs=${runs}`;
    const [few, many] = await repeat(2, async (at) =>
      medianOf(await repeat(ROUNDS, () => firstCall(folder, gridOf(at === 0 ? 5 : 50)))),
    );
    const { runs } = await using(startServer(folder), (server) =>
      callApi(server, getGrid, { params: { module: moduleName(1) } }),
    );
    const times = { '5 runs, ms': few!.ms, '50 runs, ms': many!.ms };
    rows.push({ 'Cases a run': cases, ...times, 'Runs on its first page': runs.length, MiB: many!.mib });
    report.atMost(`A grid of 50 runs of ${figure(cases)} new names`, many!.ms / few!.ms, 4, 'times that of 5 runs');
  }
  report.table('The first page of a grid of runs that have no name in common.', rows);
}

export default async function monthReads(report: Report): Promise<void> {
  await readsOfMonth(report, monthOf(report));
  await uploadsThatAddUp(report);
  await namesThatNeverRepeat(report);
}
