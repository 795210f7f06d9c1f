import { createIngest } from '../../shared/features/uploads';
import { inEachProject } from '../../shared/features/projects';
import { clientOf } from '../../testing/client';
import { startCloud } from '../../testing/stand-ins';
import { bearer, tokenFor } from '../access/calls';
import { serveApi, startLab } from '../support/lab';
import { afterTests } from '../support/scratch';

async function onCloud({ environment, adapt = (ports) => ports }) {
  const cloud = await startCloud({ environment });
  afterTests(cloud.stop);
  const clock = { offset: 0 };
  const services = adapt({ ...cloud.services, now: () => Date.now() + clock.offset });
  await cloud.subscribe(inEachProject(services, createIngest));
  return { ...(await serveApi(services, true)), services, clock, cloud };
}

export const PLATFORMS = {
  'one machine': (options) => startLab({ isExposed: true, ...options }),
  'Google Cloud': onCloud,
};

/** A lab that requires sign-in, with a client for its administrator and a way to add projects. */
export async function startCompany(options = {}, start = PLATFORMS['one machine']) {
  const lab = await start(options);
  const { token } = await tokenFor(lab, 'administrator');
  const admin = clientOf(lab.url, bearer(token));
  /** Answers with a client of the project, as its own administrator. */
  async function addProject(name) {
    const url = lab.url + (await admin.call('POST', '/projects', { name })).path;
    const newToken = (role, more) =>
      clientOf(url, bearer(token)).call('POST', '/tokens', { name: role, role, ...more });
    return { ...clientOf(url, bearer((await newToken('administrator')).token)), newToken };
  }
  return { ...lab, admin, token, addProject };
}

export const results = (module, outcome = '') =>
  `<testsuite name="${module}"><testcase classname="${module}" name="case">${outcome}</testcase></testsuite>`;

/** For `adapt`: notes each call to the storage of a project, and each to the lab's own as one to `default`. */
export function watching(calls) {
  const watched = (port, project) =>
    new Proxy(port, {
      get: (target, method) =>
        typeof target[method] === 'function'
          ? (...args) => (calls.push({ project, method, args }), target[method](...args))
          : undefined,
    });
  return (ports) => ({
    ...ports,
    entities: watched(ports.entities, 'default'),
    spaces: {
      erase: (...args) => ports.spaces.erase(...args),
      open(id) {
        const [{ entities, objects }, [name]] = [ports.spaces.open(id), id.split('.')];
        return { entities: watched(entities, name), objects: watched(objects, name) };
      },
    },
  });
}
