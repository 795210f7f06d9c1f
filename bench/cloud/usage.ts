import { deploy } from '../../testing/cloud/deployment';
import { hostReportBody } from '../../testing/inputs';
import type { HostReportOptions } from '../../testing/inputs/host-report';
import { HOST_TOKEN } from '../../testing/stand-ins/identity';
import { atEnd } from '../harness/scratch';

export type Deployment = Awaited<ReturnType<typeof startDeployment>>;

/** The four built functions, each a process, on loopback stand-ins for Google's services. */
export async function startDeployment() {
  const deployment = await deploy();
  return { ...deployment, stop: atEnd(deployment.stop) };
}

export async function succeeding(request: Promise<Response>): Promise<void> {
  const response = await request;
  const answer = await response.text();
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}: ${answer}`);
}

export function postReport(deployment: Deployment, options: HostReportOptions): Promise<void> {
  return succeeding(deployment.postAsHost(hostReportBody({ ...options, token: HOST_TOKEN })));
}

/** What `work`, and the ingest that it starts, use of Datastore and the bucket. */
export async function usageOf({ cloud }: Deployment, work: () => Promise<unknown>) {
  cloud.datastore.takeUsage();
  const { writes, reads } = cloud.storage.usage;
  await work();
  await cloud.pubsub.drained();
  const objects = { objectWrites: cloud.storage.usage.writes - writes, objectReads: cloud.storage.usage.reads - reads };
  return { ...cloud.datastore.takeUsage(), ...objects };
}
