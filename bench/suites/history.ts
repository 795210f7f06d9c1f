// The same reads over a year and over a tenth of it, with answers of the same size: their time, and the entities read.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createApi } from '../../functions/api';
import { callApi } from '../../shared/model/api/client';
import { compare, listChangedCases } from '../../shared/model/api/compare';
import { getCoverageFile } from '../../shared/model/api/coverage';
import { getGrid, listCaseHistory } from '../../shared/model/api/history';
import { getSeries } from '../../shared/model/api/performance';
import { listRuns } from '../../shared/model/api/runs';
import { listTests } from '../../shared/model/api/tests';
import type { Entities } from '../../shared/platform/entities';
import { DAY_MS } from '../../testing/inputs/cases';
import { DAILY } from '../../testing/inputs/year';
import { openServices } from '../harness/in-process';
import { describeLab, labFolder, yearOf } from '../harness/labs';
import type { Report } from '../harness/report';
import { using } from '../harness/scratch';
import { findSubject, type Subject } from '../harness/subject';
import { medianOf, repeat, timed } from '../harness/timing';

const ROUNDS = 25;

type Read = (subject: Omit<Subject, 'server'> & { server: { baseUrl: string } }, limit: number) => Promise<object>;

const daysBefore = (time: string, days: number) => new Date(Date.parse(time) - days * DAY_MS).toISOString();

const READS: Record<string, Read> = {
  'Module list': ({ server }) => callApi(server, listTests, { query: { limit: 1000 } }),
  Runs: ({ server, params }, limit) => callApi(server, listRuns, { params, query: { limit } }),
  'Runs of a target': ({ server, params, run }, limit) =>
    callApi(server, listRuns, { params, query: { limit, target: run.target } }),
  'Runs of a build': ({ server, params, run }) => callApi(server, listRuns, { params, query: { build: run.build } }),
  'Runs of a week': ({ server, params, run: { startedAt } }) =>
    callApi(server, listRuns, { params, query: { from: daysBefore(startedAt, 8.5), to: daysBefore(startedAt, 1.5) } }),
  Grid: ({ server, params }, runs) => callApi(server, getGrid, { params, query: { runs } }),
  'Case history': ({ server, params, breakage }, limit) =>
    callApi(server, listCaseHistory, { params, query: { limit, name: breakage.case } }),
  Compare: ({ server, builds }) => callApi(server, compare, { query: builds }),
  'Compare with the latest': ({ server, builds }) =>
    callApi(server, listChangedCases, { query: { ...builds, base: 'latest' } }),
  Series: ({ server, measured }, limit) =>
    callApi(server, getSeries, { params: { ...measured.params, id: measured.series }, query: { limit } }),
  'Coverage file': ({ server, measured: { params, path } }) =>
    callApi(server, getCoverageFile, { params, query: { path } }),
};

/** Counts each key asked for and each row given. */
function counting(entities: Entities, count: (rows: number) => void): Entities {
  const counted = <Row>(rows: Row[]) => (count(Math.max(rows.length, 1)), rows);
  return Object.assign(Object.create(entities) as Entities, {
    get: (keys) => (count(keys.length), entities.get(keys)),
    query: async (query) => counted(await entities.query(query)),
    queryKeys: async (query) => counted(await entities.queryKeys(query)),
    querySorted: async (query) => counted(await entities.querySorted(query)),
    transact: () => assert.fail('A read began a transaction, whose entities are not counted.'),
  } satisfies Partial<Entities>);
}

async function openLab(folder: string) {
  const services = openServices(folder);
  const apiOver = (entities: Entities) =>
    createApi({ ...services, entities }, { isExposed: false, runJob: async () => ({}) });
  let api = apiOver(services.entities);
  const listener = createServer((request, response) => api(request, response)).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const subject = await findSubject({ baseUrl: `http://127.0.0.1:${(listener.address() as AddressInfo).port}` }, DAILY);
  return {
    async measure(read: Read, limit: number) {
      let count = 0;
      // A new API has an empty cache.
      api = apiOver(counting(services.entities, (rows) => (count += rows)));
      const [ms] = await timed(() => read(subject, limit));
      assert(count > 0, 'The read went past the counter.');
      return { ms, count };
    },
    stop() {
      listener.close().closeAllConnections();
      services.close();
    },
  };
}

export default async function history(report: Report): Promise<void> {
  const shape = yearOf(report);
  const days = Math.floor(shape.days / 10);
  const limit = days - 2;
  const [tenthFolder, yearFolder] = [await labFolder({ ...shape, days }), await labFolder(shape)];
  const rows = await using(openLab(tenthFolder), (tenth) =>
    using(openLab(yearFolder), (year) =>
      repeat(Object.keys(READS).length, async (at) => {
        const [name, read] = Object.entries(READS)[at]!;
        const rounds = await repeat(
          ROUNDS,
          async () => [await tenth.measure(read, limit), await year.measure(read, limit)] as const,
        );
        const { short, long } = medianOf(rounds.map(([short, long]) => ({ short: short.ms, long: long.ms })));
        const [first, second] = rounds[0]!;
        return {
          Read: name,
          'Tenth, ms': short,
          'Year, ms': long,
          Ratio: long / short,
          'Tenth, entities': first.count,
          'Year, entities': second.count,
        };
      }),
    ),
  );
  report.table(
    `The year is ${describeLab(shape)}. The tenth is its last ${days} days. A list asks for ${limit} runs or builds, ` +
      `which both have. Each read starts with the block caches empty; times are the median of ${ROUNDS}.`,
    rows,
  );
  const work = 'The worst read at 10 times the history';
  report.atMost(work, Math.max(...rows.map((row) => row.Ratio)), 1.5, 'times as long');
  report.atMost(
    work,
    Math.max(...rows.map((row) => row['Year, entities'] - row['Tenth, entities'])),
    0,
    'more entities',
  );
}
