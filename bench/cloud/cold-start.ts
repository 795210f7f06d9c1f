// Each function from the start of its process to its first answer, beside a process that only loads its Google clients.
import { acceptContent } from '../../shared/features/uploads/accept';
import { hostReportBody } from '../../testing/inputs';
import { buildOf } from '../../testing/inputs/cases';
import { HOST_TOKEN } from '../../testing/stand-ins/identity';
import { runNode } from '../harness/processes';
import type { Report, Row } from '../harness/report';
import { using } from '../harness/scratch';
import { medianOf, repeat } from '../harness/timing';
import { startDeployment, succeeding, type Deployment } from './usage';

let builds = 0;
const newReport = (token?: string) => hostReportBody({ cases: 100, token, ...buildOf(builds++) });

/** Stores a report without publishing it, and gives the push that Pub/Sub would make. */
async function newPush({ cloud }: Deployment): Promise<RequestInit> {
  const services = { ...cloud.services, topic: { publish: async () => {} } };
  const submission = { kind: 'host-report', parameters: {}, uploadedBy: 'bench' } as const;
  const uploadId = await acceptContent(services, submission, Buffer.from(newReport(), 'base64'));
  const body = JSON.stringify({ message: { data: btoa(JSON.stringify({ uploadId })) } });
  return { method: 'POST', headers: { 'content-type': 'application/json' }, body };
}

/** The packages of @google-cloud that each first request needs. */
const FUNCTIONS = {
  upload: {
    clients: ['datastore', 'storage', 'pubsub'],
    path: '/api/datastore',
    request: () => ({ method: 'POST', body: newReport(HOST_TOKEN) }),
  },
  ingest: { clients: ['datastore', 'storage'], path: '/', request: newPush },
  alert: { clients: ['datastore'], path: '/api/v1/jobs/alerts', request: () => ({ method: 'POST' }) },
  query: {
    clients: ['datastore'],
    path: '/api/v1/tests',
    request: ({ token }: Deployment) => ({ headers: { authorization: `Bearer ${token}` } }),
  },
};

async function coldStart(deployment: Deployment, name: string) {
  const request = await FUNCTIONS[name].request(deployment);
  return using(deployment.start(name), async ({ url, spawnedAt }) => {
    const listening = performance.now() - spawnedAt;
    await succeeding(fetch(url + FUNCTIONS[name].path, request));
    const answered = performance.now() - spawnedAt;
    await deployment.cloud.pubsub.drained();
    return { listening, answered };
  });
}

/** From node_modules, as a function without a bundle would. It makes no call. */
async function loadClients({ cloud }: Deployment, clients: string[]): Promise<number> {
  const script = clients.map((name) => `require('@google-cloud/${name}');`).join('');
  return (await runNode(['--input-type=commonjs', '--eval', script], { settings: cloud.environment })).ms;
}

export default function coldStarts(report: Report): Promise<void> {
  const rounds = report.sized(1, 11);
  return using(startDeployment(), async (deployment) => {
    const rows: Row[] = [];
    for (const [name, { clients }] of Object.entries(FUNCTIONS)) {
      const { listening, answered, installed } = medianOf(
        await repeat(rounds, async () => ({
          ...(await coldStart(deployment, name)),
          installed: await loadClients(deployment, clients),
        })),
      );
      rows.push({
        Function: `\`${name}\``,
        Listening: listening,
        'First answer': answered,
        'Its clients alone': installed,
      });
      report.atMost(
        `Cold start of \`${name}\`, to its first answer`,
        answered / installed,
        1.6,
        'times loading its clients',
      );
    }
    report.table(`Milliseconds from the start of the process; the median of ${rounds}.`, rows);
  });
}
