// Search over a real lab's month with dEQP in it, each query as the first call of a new server.
import assert from 'node:assert/strict';
import { callApi } from '../../shared/model/api/client';
import { listRuns } from '../../shared/model/api/runs';
import { search } from '../../shared/model/api/search';
import { listTests } from '../../shared/model/api/tests';
import { modulesOf } from '../../testing/inputs/cases';
import { ABIS, buildId, moduleName, productName, type MonthShape } from '../../testing/inputs/month';
import { describeMonth, monthFolder, recentMonth } from '../harness/month';
import type { Report, Row } from '../harness/report';
import { using } from '../harness/scratch';
import { startServer, type Server } from '../harness/server';
import { medianOf, millisecondsOf, repeat } from '../harness/timing';

const ROUNDS = 3;
const OF_MODULES = 'times the list of modules';
/** As the dashboard asks. */
const LIMIT = 5;
const OPENS_EVERY_BLOCK = 'Nothing, though every block has its trigrams';

function timeCalls(folder: string, call: (server: Server) => Promise<{ items: unknown[] }>) {
  return using(startServer(folder), async (server) => {
    await repeat(3, () => callApi(server, listRuns, { params: { module: moduleName(1) }, query: { limit: 10 } }));
    let items = 0;
    const first = await millisecondsOf(async () => (items = (await call(server)).items.length));
    return { 'First call, ms': first, 'Second call, ms': await millisecondsOf(() => call(server)), Items: items };
  });
}

function queriesOf({ deqpCases }: MonthShape): Record<string, string> {
  const [deqp] = modulesOf({ cases: deqpCases / ABIS.length, failureShare: 0, family: 'Deqp' });
  let last = { className: '', method: '' };
  for (const each of deqp!.cases) last = each;
  return {
    'A module': moduleName(42),
    'A common word': 'texture',
    'A whole case of dEQP': `${last.className}#${last.method}`,
    'A rare method, all of whose trigrams are common': last.method,
    'A failure': 'failed on binder',
    'A build': buildId(0),
    'A serial': `${productName(0)}000`,
    Nothing: 'periscope',
    [OPENS_EVERY_BLOCK]: 'Buffer'.repeat(6),
  };
}

export default async function searchMonth(report: Report): Promise<void> {
  // The index holds the newest build alone, and each file with dEQP takes seconds to make and to ingest.
  const few = { builds: 1, products: 1, retries: 0 };
  const quick = { ...few, modules: 100, cases: 5200, deqpCases: 40_000 };
  const deqpCases = 2_000_000;
  const shape = recentMonth(report.sized<Partial<MonthShape>>(quick, { ...few, builds: 2, deqpCases }, { deqpCases }));
  const folder = await monthFolder(shape);
  const measure = async (call: Parameters<typeof timeCalls>[1]) =>
    medianOf(await repeat(ROUNDS, () => timeCalls(folder, call)));

  const modules = await measure((server) => callApi(server, listTests, { query: { limit: 1000 } }));
  const rows: Row[] = [{ Query: 'The list of modules', ...modules }];
  let slowest = 0;
  for (const [Query, q] of Object.entries(queriesOf(shape))) {
    const times = await measure((server) => callApi(server, search, { query: { q, limit: LIMIT } }));
    assert.equal(times.Items === 0, Query.startsWith('Nothing'), `${q} gave ${times.Items} items`);
    const ratio = times['First call, ms'] / modules['First call, ms'];
    if (Query === OPENS_EVERY_BLOCK) report.atMost('A search that opens every block, first call', ratio, 5, OF_MODULES);
    else slowest = Math.max(slowest, ratio);
    rows.push({ Query, ...times });
  }
  report.table(`The month is ${describeMonth(shape)}. Each is the median of ${ROUNDS} new servers.`, rows);
  report.atMost('The slowest other search, first call', slowest, 5, OF_MODULES);
}
