import { createIngest } from '../../shared/features/uploads/ingest';
import { Kind } from '../../shared/storage/kind';
import { modulePath } from '../../testing/client';
import { startCloud } from '../../testing/stand-ins';
import { collect } from '../platform/platforms';
import { embeddedServices, serveApi } from '../support/lab';
import { afterTests } from '../support/scratch';
import { tradefedXml } from '../support/tradefed';

export const DAY_MS = 24 * 3600_000;

export async function openCloud(environment = {}, legacy = false) {
  const cloud = await startCloud({ environment, legacy });
  afterTests(cloud.stop);
  return cloud;
}

/**
 * The product over HTTP, with ingest left to the test. `hooks.before(method, argument)` is awaited ahead of each call of
 * the entities, and `clock.offset` moves the time.
 */
export async function labOver(given) {
  const [clock, hooks, published] = [{ offset: 0 }, {}, []];
  const entities = new Proxy(given.entities, {
    get: (target, method) => async (argument) => {
      await hooks.before?.(method, argument);
      return target[method](argument);
    },
  });
  const topic = { publish: async (message) => void published.push(message) };
  const services = { ...given, entities, topic, now: () => Date.now() + clock.offset };
  const client = await serveApi(services);
  const ingest = createIngest(services);
  async function drain() {
    while (published.length > 0) await ingest.deliver(published.shift());
  }
  async function ingested(id) {
    await drain();
    return client.get(`/uploads/${id}`);
  }
  return {
    ...client,
    ...{ services, clock, hooks, ingest, drain, published, raw: given },
    upload: async (body, query) => ingested(await client.send(body, query)),
    postReport: async (body) =>
      ingested((await (await fetch(`${client.url}/api/datastore`, { method: 'POST', body })).json()).id),
    remove: (id) => client.call('DELETE', `/uploads/${id}`),
    /** Lets time pass, and runs jobs until they find nothing to do. */
    async pass(days) {
      clock.offset += days * DAY_MS;
      while (Object.values(await client.runAlerts()).some(Boolean));
    },
  };
}

export const labs = [
  { name: 'one machine', open: (environment) => labOver(embeddedServices(environment)) },
  { name: 'Google Cloud', open: async (environment) => labOver((await openCloud(environment)).services) },
];

export const result = (build, cases, names = ['M']) =>
  tradefedXml({ build: String(build), modules: names.map((name) => ({ name, cases })) });

export const entitiesOf = ({ entities }, kind) => collect(new Kind(kind, () => []).scan(entities));

export const filesOf = async ({ objects }) => (await collect(objects.list(''))).map(({ name }) => name).sort();

/** How many entities each kind has. */
export async function census(services) {
  const counts = {};
  for (const kind of await services.entities.kinds()) counts[kind] = (await entitiesOf(services, kind)).length;
  return counts;
}

/** What people see of the results, without the times and IDs of what was told. */
export async function viewOf(lab) {
  const view = {
    tests: await lab.list('/tests'),
    plans: await lab.list('/plan-runs'),
    builds: await lab.list('/builds'),
  };
  for (const { name } of view.tests) {
    for (const part of ['breakages', 'runs', 'performance'])
      view[`${name} ${part}`] = await lab.list(`${modulePath(name)}/${part}`);
  }
  return view;
}
