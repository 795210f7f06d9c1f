import { once } from 'node:events';
import type { Server } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { createApi } from '../../functions/api';
import { inEachProject, wake } from '../../shared/features/projects';
import { listQueued } from '../../shared/features/uploads';
import type { JobOutcome } from '../../shared/model/api/jobs';
import { messageOf, Problem } from '../../shared/model/errors';
import type { Settings } from '../../shared/model/settings';
import { lockDataFolder, openDataFolder, type EmbeddedPorts } from '../../shared/platform/embedded/data-folder';
import { createServices, type Services } from '../../shared/storage/services';
import { migrateFolder, migrateProjects } from '../migrate';
import { accessHints, isExposed } from './access';
import { IngestWorkers } from './ingest-workers';
import { createListener, type TlsFiles } from './listener';
import { repeat } from './repeat';
import { defaultWorkerMemory, WorkerProcess } from './worker-process';

export interface ServerOptions extends TlsFiles {
  host: string;
  port: number;
  data: string;
  /** Seconds; 0 turns the timer off. */
  alertEvery: number;
  /** MiB. */
  workerMemory?: number;
}

/** How long requests in flight get to finish when the server stops. */
const SHUTDOWN_GRACE_MS = 10_000;
/** The build puts every file of the CLI in one folder, beside the dashboard's. */
const BUILD_FOLDER = import.meta.dirname;

/** The embedded host: the API in this process, and ingest and the alert job in one each. */
export async function startServer(options: ServerOptions, settings: Settings) {
  const { host, port, data: folder, alertEvery, workerMemory: memoryMib = defaultWorkerMemory() } = options;
  const ports = openDataFolder(folder, settings);
  const services = createServices(ports);
  const unlock = lockDataFolder(folder);
  await migrateFolder(ports, folder);
  await resumeQueue(services, ports.topic);
  for (const project of await migrateProjects(services, folder)) {
    await resumeQueue(createServices(project), ports.topic);
    // A migration may have left work for the job.
    await wake(project).catch((err: unknown) => project.log.error({ err }, 'project not woken'));
  }

  const runJob = (project?: string) => alertWorker.run<JobOutcome>({ name: 'alert', project });
  const api = createApi(ports, {
    isExposed: isExposed(host, settings),
    tokenCacheMs: 0,
    runJob,
    pagesFolder: join(BUILD_FOLDER, '../dashboard'),
  });
  const server = createListener(options, api, services.log);
  await listen(server, host, port);

  const address = server.address() as AddressInfo;
  const script = join(BUILD_FOLDER, 'worker.js');
  const setup = { script, folder, memoryMib, settings: withOwnAddress(settings, options, address) };
  const alertWorker = new WorkerProcess(setup);
  const ingestWorkers = new IngestWorkers(setup);
  const subscriber = inEachProject(ports, (each) => ingestWorkers.subscriberOf(createServices(each)));
  const job = repeat(alertEvery, () =>
    runJob().catch((err: unknown) => services.log.error({ err }, 'alert job failed')),
  );
  const unsubscribe = ports.topic.subscribe(
    { ...subscriber, deliver: (...delivery) => subscriber.deliver(...delivery).then(job.soon) },
    services.log,
  );
  server.on('request', ({ method }, response) => method === 'DELETE' && response.once('finish', job.soon));
  return {
    hints: await accessHints(options, services),
    url: urlOf(options, host, address.port),
    async stop(): Promise<void> {
      job.stop();
      setTimeout(() => server.closeAllConnections(), SHUTDOWN_GRACE_MS).unref();
      await once(server.close(), 'close');
      await Promise.all([unsubscribe(), ingestWorkers.stop(), alertWorker.stop()]);
      ports.close();
      unlock();
    },
  };
}

/** A kill or a backup can fall between an upload's record and its message, and an export holds no messages. */
async function resumeQueue({ entities, log, project }: Services, topic: EmbeddedPorts['topic']): Promise<void> {
  const uploadIds = (await listQueued(entities)).map(({ id }) => id);
  // A full disk must not keep the server from answering reads.
  await topic
    .publishMissing(uploadIds, project?.id)
    .catch((err: unknown) => log.error({ err }, 'queued uploads not published'));
}

async function listen(server: Server, host: string, port: number): Promise<void> {
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw new Problem(
      400,
      `Cannot listen on port ${port} of ${host} (${messageOf(error)}). Choose another with --port.`,
    );
  });
}

function urlOf({ tlsCert }: TlsFiles, host: string, port: number): string {
  return `${tlsCert ? 'https' : 'http'}://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** For the links in messages. It goes to the workers alone, since a public address also changes who is let in. */
function withOwnAddress(settings: Settings, options: ServerOptions, { address, port }: AddressInfo): Settings {
  const host = address === '0.0.0.0' || address === '::' ? hostname() : options.host;
  return { ...settings, VTS_PUBLIC_URL: settings.VTS_PUBLIC_URL ?? urlOf(options, host, port) };
}
