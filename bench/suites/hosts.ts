// Small reports from many VTS hosts at once, beside a bare server that syncs each body to disk.
import assert from 'node:assert/strict';
import { Agent } from 'node:http';
import pMap from 'p-map';
import { callApi } from '../../shared/model/api/client';
import { listRuns } from '../../shared/model/api/runs';
import { postHostReport } from '../../shared/model/api/uploads';
import { hostReportBody } from '../../testing/inputs';
import { buildOf } from '../../testing/inputs/cases';
import { cpuMs } from '../harness/processes';
import { figure, type Report } from '../harness/report';
import { using } from '../harness/scratch';
import { drained, post, startServer, type Server } from '../harness/server';
import { medianOf, millisecondsOf, repeat } from '../harness/timing';
import { startSyncingServer } from '../peers/floors';

const HOSTS = 60;
const ROUNDS = 3;

/** Each host reports a module of its own, of 20 to 138 cases. */
function reportOf(index: number): Buffer {
  const host = index % HOSTS;
  const shape = {
    module: `VtsHal${host}Target`,
    cases: 20 + 2 * host,
    nameLength: 12 + host,
    shuffled: host % 4 === 0,
  };
  return Buffer.from(hostReportBody({ ...shape, ...buildOf(Math.floor(index / HOSTS)) }));
}

async function burst(server: Omit<Server, 'data'>, bodies: Buffer[], settle?: typeof drained) {
  const agent = new Agent({ keepAlive: true });
  const cpuBefore = cpuMs(server.pid);
  const send = (body: Buffer) => post(server, postHostReport.path, body, agent);
  const ms = await millisecondsOf(() => pMap(bodies, send, { concurrency: HOSTS }));
  const lagMs = await millisecondsOf(() => settle?.(server));
  agent.destroy();
  return {
    accepted: (1000 * bodies.length) / ms,
    finished: (1000 * bodies.length) / (ms + lagMs),
    lagMs,
    cpuMs: (cpuMs(server.pid) - cpuBefore) / bodies.length,
  };
}

export default async function hosts(report: Report): Promise<void> {
  const each = report.sized(4, 30);
  const count = each * HOSTS;
  const [, ...rounds] = await using(startSyncingServer(), (bareServer) =>
    using(startServer(), async (server) => {
      // The first round warms both up.
      const all = await repeat(1 + ROUNDS, async (round) => {
        const bodies = Array.from({ length: count }, (_, at) => reportOf(round * count + at));
        return { bare: await burst(bareServer, bodies), ours: await burst(server, bodies, drained) };
      });
      const runs = await callApi(server, listRuns, { params: { module: 'VtsHal7Target' }, query: { limit: 1000 } });
      assert.equal(runs.items.length, each * all.length);
      return all;
    }),
  );
  const bare = medianOf(rounds.map((round) => round.bare));
  const ours = medianOf(rounds.map((round) => round.ours));
  report.table(`Bursts of ${figure(count)} reports from ${HOSTS} hosts at once; the median of ${ROUNDS}.`, [
    { Server: 'Bare Node, syncing each body', 'Accepted a second': bare.accepted, 'CPU ms a report': bare.cpuMs },
    {
      Server: 'vts-dashboard',
      'Accepted a second': ours.accepted,
      'CPU ms a report': ours.cpuMs,
      'Ingested a second': ours.finished,
      'Queue empty after, s': ours.lagMs / 1000,
    },
  ]);
  report.atLeast('Small host reports accepted', ours.accepted, 1000, 'a second');
  report.atMost('Ingest keeps up: the queue is empty', ours.lagMs / 1000, 1, 's after the last report');
}
