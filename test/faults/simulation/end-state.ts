import { deepStrictEqual } from 'node:assert';
import { buffer } from 'node:stream/consumers';
import { queryRoutes } from '../../../functions/query';
import { rawFileOf } from '../../../shared/features/uploads/raw-file';
import { getUpload } from '../../../shared/features/uploads/store/upload';
import { outside } from './world';

/** These tell when something happened, or which of two equal uploads came first. */
const TIMING = new Set(['receivedAt', 'finishedAt', 'createdAt']);

function readerOf(services) {
  return (path, params = {}) => {
    const { endpoint, handle } = queryRoutes.find(
      ({ endpoint }) => endpoint.method === 'get' && endpoint.path === `/api/v1${path}`,
    );
    return handle({ params, query: endpoint.query?.parse({}), caller: { role: 'administrator' } }, services);
  };
}

const sorted = (items) => items.map((item) => JSON.stringify(item)).sort();

function withoutTiming(answer) {
  const replace = (name, value) => (TIMING.has(name) ? undefined : name === 'uploadIds' ? value.toSorted() : value);
  return JSON.parse(JSON.stringify(answer, replace));
}

/** What a notification says, whichever others it was grouped with. */
function newsOf({ id, createdAt, broken, brokenTotal, fixed, fixedTotal, ...rest }) {
  if (rest.kind !== 'cases') return [rest];
  const about = (change) => (item) => ({ module: rest.module, change, ...item });
  return [...broken.map(about('broken')), ...fixed.map(about('fixed'))];
}

/** Everything that the API shows of a lab, by path. */
export async function endStateOf(services) {
  const get = readerOf(services);
  const state = {};
  const note = async (path, params = {}) =>
    (state[[path, ...Object.values(params)].join(' ')] = withoutTiming(await get(path, params)));

  for (const { name: module } of (await note('/tests')).items) {
    for (const part of ['breakages', 'variants', 'performance', 'coverage'])
      await note(`/tests/:module/${part}`, { module });
    const { items: runs } = await note('/tests/:module/runs', { module });
    for (const { id } of runs)
      for (const part of ['', '/cases']) await note(`/tests/:module/runs/:id${part}`, { module, id });
  }
  for (const { id } of (await note('/plan-runs')).items) await note('/plan-runs/:id/modules', { id });
  for (const path of ['/builds', '/clusters', '/measured-tests']) await note(path);
  state.uploads = sorted(withoutTiming((await get('/uploads')).items));
  state.news = sorted((await get('/notifications')).items.flatMap(newsOf));
  return state;
}

export async function checkRawFiles({ entities, objects }, accepted) {
  for (const [{ content }, id] of accepted) {
    const upload = await getUpload(entities, id);
    deepStrictEqual(
      await outside(buffer(rawFileOf(objects, upload).read())),
      content,
      `The raw file of ${id} differs.`,
    );
  }
}

/** A message may be sent again under its ID, so long as it is the same. Each notification is in exactly one. */
export async function checkDeliveries(services, requests) {
  const messages = new Map(requests.map(({ id, body }) => [id, body]));
  for (const { id, body } of requests) deepStrictEqual(body, messages.get(id));
  const received = [...messages.values()].flatMap((body) => JSON.parse(body).notifications);
  deepStrictEqual(sorted(received), sorted((await readerOf(services)('/notifications')).items));
}
