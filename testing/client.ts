import { until } from './until';

export const modulePath = (module) => `/tests/${encodeURIComponent(module)}`;

/** Calls a server as a user's script would. Paths are below /api/v1. */
export function clientOf(url, headers = {}) {
  const request = (path, init = {}) =>
    fetch(`${url}/api/v1${path}`, { ...init, headers: { ...headers, ...init.headers } });

  async function call(method, path, body) {
    const response = await request(path, {
      method,
      body: Buffer.isBuffer(body) || typeof body === 'string' ? body : JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok)
      throw Object.assign(new Error(`${response.status} ${JSON.parse(text).detail}`), { status: response.status });
    return text ? JSON.parse(text) : undefined;
  }

  const get = (path, query = {}) => call('GET', `${path}?${new URLSearchParams(query)}`);

  /** The items of every page. */
  async function list(path, query = {}) {
    const items = [];
    for (let cursor = ''; cursor !== undefined;) {
      const page = await get(path, { limit: 1000, ...query, cursor });
      items.push(...page.items);
      cursor = page.nextCursor;
    }
    return items;
  }

  const outcome = (id) =>
    until(async () => {
      const upload = await get(`/uploads/${id}`);
      return upload.status !== 'queued' && upload;
    }, `the ingest of upload ${id}`);

  const send = async (body, query = {}) => (await call('POST', `/uploads?${new URLSearchParams(query)}`, body)).id;

  /** Sends a body as a VTS host does, and waits for its record. */
  async function postReport(body, path = '/api/datastore') {
    const response = await fetch(url + path, { method: 'POST', body, headers });
    if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
    return outcome((await response.json()).id);
  }

  return {
    url,
    request,
    call,
    get,
    list,
    send,
    outcome,
    postReport,
    /** Sends a file and waits for its record. */
    upload: async (body, query) => outcome(await send(body, query)),
    runAlerts: () => call('POST', '/jobs/alerts'),
  };
}
