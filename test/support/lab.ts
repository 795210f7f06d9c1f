import { once } from 'node:events';
import { createAlertJob } from '../../functions/alert';
import { createApi } from '../../functions/api';
import { inEachProject } from '../../shared/features/projects';
import { createIngest } from '../../shared/features/uploads/ingest';
import { readEnvironment, Settings } from '../../shared/model/settings';
import { openDataFolder } from '../../shared/platform/embedded/data-folder';
import { clientOf } from '../../testing/client';
import { afterTests, scratchFolder } from './scratch';

/** The embedded adapters in a scratch folder. `clock.offset`, in milliseconds, moves their time. */
export function embeddedServices(environment = {}, folder = scratchFolder()) {
  const services = openDataFolder(folder, readEnvironment(Settings, { VTS_LOG_LEVEL: 'silent', ...environment }));
  afterTests(services.close);
  const clock = { offset: 0 };
  return { ...services, folder, clock, now: () => Date.now() + clock.offset };
}

/** Serves the API in this process, and answers with a client of it. */
export async function serveApi(services, isExposed = false) {
  const job = createAlertJob(services);
  const server = createApi(services, { isExposed, runJob: (project) => job(Infinity, project) }).listen(0, '127.0.0.1');
  // After a long computation, the timer would close an idle connection just as the client takes it up again.
  server.keepAliveTimeout = 0;
  await once(server, 'listening');
  afterTests(() => server.close().closeAllConnections());
  return clientOf(`http://127.0.0.1:${server.address().port}`);
}

/**
 * The whole product in this process, over HTTP and SQLite, with the alert timer off. `adapt` can replace or wrap the
 * services. It needs no build.
 */
export async function startLab({
  environment = {},
  isExposed = false,
  adapt = (services) => services,
  delivery = {},
} = {}) {
  const embedded = embeddedServices(environment);
  const services = await adapt(embedded);
  afterTests(
    embedded.topic.subscribe(inEachProject(services, createIngest), services.log, { firstBackoffMs: 10, ...delivery }),
  );
  return { ...(await serveApi(services, isExposed)), services, clock: embedded.clock };
}
