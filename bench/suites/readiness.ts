// The list of builds and a build's page after a real lab's month, beside the list of modules.
import assert from 'node:assert/strict';
import { median } from 'simple-statistics';
import { callApi } from '../../shared/model/api/client';
import { runAlerts } from '../../shared/model/api/jobs';
import { createKnownIssue } from '../../shared/model/api/known-issues';
import { putRequirements } from '../../shared/model/api/readiness';
import { buildId, moduleName, productName, type MonthShape } from '../../testing/inputs/month';
import { describeMonth, monthFolder, monthOf } from '../harness/month';
import type { Report, Row } from '../harness/report';
import { using } from '../harness/scratch';
import { startServer, type Server } from '../harness/server';
import { medianOf, repeat, timed } from '../harness/timing';

const SERVERS = 3;
const LATER_CALLS = 15;
const WAIVERS = 20;
const MODULES = '/tests?limit=1000';

async function bytesOf({ baseUrl }: Server, path: string): Promise<number> {
  const response = await fetch(`${baseUrl}/api/v1${path}`);
  assert(response.ok, `${path} answered ${response.status}`);
  return (await response.arrayBuffer()).byteLength;
}

/** On a new server, which has cached nothing. */
function measure(folder: string, path: string) {
  return using(startServer(folder), async (server) => {
    await repeat(3, () => bytesOf(server, `/tests/${moduleName(1)}/runs?limit=10`));
    const [[first, bytes] = [0, 0], ...later] = await repeat(1 + LATER_CALLS, () => timed(() => bytesOf(server, path)));
    return { first, later: median(later.map(([ms]) => ms)), kb: bytes / 1000 };
  });
}

export default async function run(report: Report, shape: MonthShape = monthOf(report)): Promise<void> {
  const folder = await monthFolder(shape);
  await using(startServer(folder), async (server) => {
    await callApi(server, putRequirements, { body: { rules: [{ product: '*', plans: [{ plan: 'cts' }] }] } });
    const waiver = { waiver: true, case: '*1', link: 'https://bugs.example/1' };
    await repeat(WAIVERS, (at) => callApi(server, createKnownIssue, { body: { ...waiver, module: moduleName(at) } }));
    await callApi(server, runAlerts);
  });
  const build = `product=${productName(0)}&build=${buildId(shape.builds - 1)}`;
  const reads = {
    'The list of modules': MODULES,
    'The list of builds': '/readiness/builds?limit=30',
    "A build's verdict": `/readiness?${build}`,
    "A build's failures": `/readiness/failures?${build}`,
  };
  const rows: Row[] = [];
  let modules: { first: number; later: number } | undefined;
  for (const [name, path] of Object.entries(reads)) {
    const { first, later, kb } = medianOf(await repeat(SERVERS, () => measure(folder, path)));
    rows.push({ Read: name, 'First call, ms': first, 'Later calls, ms': later, kB: kb });
    if (modules) {
      report.atMost(`${name}, first call`, first / modules.first, 3, 'times the list of modules');
      report.atMost(`${name}, later calls`, later / modules.later, 3, 'times the list of modules');
      report.atMost(name, kb, 500, 'kB');
    }
    modules ??= { first, later };
  }
  report.table(
    `The month is ${describeMonth(shape)}, with ${WAIVERS} waivers. The median of ${SERVERS} new servers.`,
    rows,
  );
}
