import { once } from 'node:events';
import { connect } from 'node:net';
import { allRoutes } from '../../functions/api';
import { startLab } from '../support/lab';
import { bearer, listTests, postReport, send, signIn, tokenFor } from './calls';

const ROLES = ['anyone', 'viewer', 'triager', 'uploader', 'administrator'];
const endpoints = allRoutes().map(({ endpoint }) => endpoint);
const nameOf = ({ method, path }) => `${method.toUpperCase()} ${path}`;
const call = (lab, { method, path }, headers) =>
  send(lab, method.toUpperCase(), path.replace(/:\w+/g, 'x'), { headers });

/** The names of the routes for which `isWrong` holds, with the status. */
async function walk(lab, headers, isWrong) {
  const wrong = [];
  for (const endpoint of endpoints) {
    const { status } = await call(lab, endpoint, headers);
    if (isWrong(status, endpoint)) wrong.push(`${nameOf(endpoint)}: ${status}`);
  }
  return wrong;
}

describe('every route', () => {
  let lab;
  beforeAll(async () => (lab = await startLab({ isExposed: true })));

  it.each(ROLES)('admits %s exactly where it declares that role or a lesser one', async (held) => {
    const headers = held === 'anyone' ? {} : bearer((await tokenFor(lab, held)).token);
    const refusal = held === 'anyone' ? 401 : 403;
    const isWrong = (status, { role }) =>
      ROLES.indexOf(held) >= ROLES.indexOf(role) ? [401, 403, 500].includes(status) : status !== refusal;
    expect(await walk(lab, headers, isWrong)).toEqual([]);
  });

  it('refuses a token that is right but for one character', async () => {
    const { token } = await tokenFor(lab, 'administrator');
    const wrong = bearer(token.slice(0, -1) + (token.endsWith('0') ? '1' : '0'));
    expect(await walk(lab, wrong, (status, { role }) => role !== 'anyone' && status !== 401)).toEqual([]);
  });

  it('needs sign-in, but for health, the API description and signing in', () => {
    expect(
      endpoints
        .filter(({ role }) => role === 'anyone')
        .map(nameOf)
        .sort(),
    ).toEqual([
      'DELETE /api/v1/session',
      'GET /api/v1/health',
      'GET /api/v1/openapi.json',
      'GET /api/v1/session',
      'GET /api/v1/session/begin',
      'GET /api/v1/session/callback',
      'POST /api/v1/session',
    ]);
  });

  it.each([
    { origin: 'https://other.example' },
    { origin: 'null' },
    { origin: 'http://127.0.0.1:1' },
    { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'script' },
    { 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'iframe' },
  ])("refuses a page of another origin that holds an administrator's cookie: %j", async (headers) => {
    const { cookie } = await signIn(lab, (await tokenFor(lab, 'administrator')).token);
    expect(await walk(lab, { cookie, ...headers }, (status) => status !== 403)).toEqual([]);
    expect((await listTests(lab, { cookie, origin: lab.url })).status).toBe(200);
  });
});

describe('on loopback without sign-in', () => {
  let lab;
  beforeAll(async () => (lab = await startLab()));

  it("makes the caller the administrator, and does not check a host's token", async () => {
    expect(await lab.get('/session')).toMatchObject({ signIn: 'none', caller: { role: 'administrator' } });
    expect((await postReport(lab, 'anything')).status).toBe(200);
  });

  it.each([
    { host: 'rebound.example' },
    { host: '127.0.0.1.rebound.example' },
    { origin: 'https://other.example' },
    { 'x-forwarded-for': '203.0.113.9' },
    { 'x-forwarded-host': 'localhost' },
    { 'x-real-ip': '203.0.113.9' },
    { forwarded: 'for=203.0.113.9' },
    { via: '1.1 proxy' },
  ])('lets a foreign name, another origin or a proxy neither read nor write: %j', async (headers) => {
    expect(await walk(lab, headers, (status) => status !== 403)).toEqual([]);
  });

  it('refuses a proxy that only speaks HTTP/1.0, and says how to turn sign-in on', async () => {
    const { host, port } = new URL(lab.url);
    const socket = connect(port, '127.0.0.1');
    socket.write(`GET /api/v1/tests HTTP/1.0\r\nHost: ${host}\r\nConnection: close\r\n\r\n`);
    let answer = '';
    await once(
      socket.on('data', (chunk) => (answer += chunk)),
      'close',
    );
    expect(answer).toMatch(/^HTTP\/1.1 403 .*VTS_PUBLIC_URL/s);
  });

  it.each([
    { VTS_REQUIRE_SIGN_IN: 'true' },
    { VTS_HOST_CLIENT_IDS: '1' },
    { VTS_IAP_AUDIENCE: '/projects/1/x' },
    { VTS_ID_TOKEN_AUDIENCES: 'x' },
    { VTS_ADMINISTRATORS: 'qa@example.com' },
    { VTS_UPLOADERS: 'qa@example.com' },
    { VTS_VIEWERS: '@example.com' },
  ])('requires sign-in once it is configured: %j', async (environment) => {
    expect((await listTests(await startLab({ environment }))).status).toBe(401);
  });
});
