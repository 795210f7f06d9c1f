import { jest } from '@jest/globals';
import { clientOf } from '../../testing/client';
import { startLab } from '../support/lab';
import { bearer, callerOf, listTests, postReport, send, signIn, tokenFor } from './calls';

const DAY_MS = 24 * 3600_000;

let lab;
let admin;
beforeEach(async () => {
  lab = await startLab({ isExposed: true, environment: { VTS_PUBLIC_URL: 'http://chosen.example' } });
  admin = clientOf(lab.url, bearer((await tokenFor(lab, 'administrator')).token));
});

describe('an API token', () => {
  it("works in a header and as a report's token, and is listed without its secret", async () => {
    const { token, ...record } = await admin.call('POST', '/tokens', { name: 'host-07' });
    expect(record).toMatchObject({ name: 'host-07', role: 'uploader', createdBy: 'administrator' });
    expect((await listTests(lab, bearer(token))).status).toBe(200);
    const { json } = await postReport(lab, `${token}\n`);
    expect(await admin.outcome(json.id)).toMatchObject({ status: 'ingested', uploadedBy: 'host-07' });
    expect(await admin.list('/tokens')).toContainEqual(record);
  });

  it('costs one read for many requests, and ends within ten seconds of being revoked', async () => {
    const { id, token } = await tokenFor(lab, 'viewer');
    lab.services.entities.get = jest.fn(lab.services.entities.get.bind(lab.services.entities));
    const roles = await Promise.all(Array.from({ length: 20 }, async () => (await callerOf(lab, bearer(token))).role));
    expect(roles).toEqual(Array(20).fill('viewer'));
    expect(lab.services.entities.get).toHaveBeenCalledTimes(1);
    await admin.call('DELETE', `/tokens/${id}`);
    lab.clock.offset = 10_001;
    expect((await listTests(lab, bearer(token))).status).toBe(401);
    await expect(admin.call('DELETE', `/tokens/${id}`)).rejects.toThrow('404');
  });

  it('ends when it expires, and its sessions with it', async () => {
    const { token } = await admin.call('POST', '/tokens', { name: 'visitor', expiresInDays: 2 });
    const { cookie } = await signIn(lab, token);
    lab.clock.offset = 2 * DAY_MS;
    for (const headers of [bearer(token), { cookie }])
      expect((await listTests(lab, headers)).json.detail).toMatch('expired');
  });

  it("passes a person's favourites on to their next token, and stops their mail with their last", async () => {
    const person = { email: 'qa@example.com' };
    const [first, second] = [await tokenFor(lab, 'uploader', person), await tokenFor(lab, 'viewer', person)];
    await admin.outcome((await postReport(lab, first.token)).json.id);
    await clientOf(lab.url, bearer(first.token)).call('PUT', '/favorites/VtsLight', {});
    await admin.call('DELETE', `/tokens/${first.id}`);
    expect(await clientOf(lab.url, bearer(second.token)).list('/favorites')).toMatchObject([{ muted: false }]);
    await admin.call('DELETE', `/tokens/${second.id}`);
    expect(await admin.list('/tests/VtsLight/subscribers')).toMatchObject([{ ...person, muted: true }]);
  });
});

describe('a session', () => {
  let person;
  beforeEach(async () => (person = await tokenFor(lab, 'viewer', { email: 'qa@example.com' })));

  it('lies in a cookie that scripts cannot read, that needs HTTPS, and that is not the token', async () => {
    expect((await send(lab, 'GET', '/api/v1/session')).json).toEqual({ signIn: 'token' });
    const { setCookie, cookie } = await signIn(lab, person.token, {
      host: 'vts.example',
      origin: 'https://vts.example',
    });
    expect(setCookie).toMatch(/^__Host-vts_session=.*; HttpOnly; Secure; SameSite=Lax$/);
    expect(setCookie).not.toContain(person.token.slice(-64));
    expect(await callerOf(lab, { cookie })).toMatchObject({ email: 'qa@example.com', role: 'viewer' });
  });

  it('begins over plain HTTP only on loopback, or at the address that was chosen for it', async () => {
    const from = (origin) => signIn(lab, person.token, { origin, host: new URL(origin).host });
    for (const origin of [lab.url, 'http://chosen.example'])
      expect((await from(origin)).cookie).toMatch(/^vts_session=/);
    expect(await from('http://lab.example')).toMatchObject({ status: 400, cookie: undefined });
  });

  it('ends at once on signing out, in that browser only', async () => {
    const [desk, laptop] = [await signIn(lab, person.token), await signIn(lab, person.token)];
    await send(lab, 'DELETE', '/api/v1/session', { headers: { cookie: desk.cookie } });
    expect((await listTests(lab, { cookie: desk.cookie })).status).toBe(401);
    expect((await listTests(lab, { cookie: laptop.cookie })).status).toBe(200);
    expect((await signIn(lab, person.token, { cookie: desk.cookie })).status).toBe(200);
  });

  it('ends at once when its token is revoked', async () => {
    const { cookie } = await signIn(lab, person.token);
    await admin.call('DELETE', `/tokens/${person.id}`);
    expect((await listTests(lab, { cookie })).status).toBe(401);
    expect((await signIn(lab, person.token)).status).toBe(401);
  });

  it('ends after 90 days', async () => {
    const { cookie } = await signIn(lab, person.token);
    lab.clock.offset = 90 * DAY_MS;
    expect((await listTests(lab, { cookie })).status).toBe(401);
  });

  it("cannot be moved to another's token", async () => {
    const other = await tokenFor(lab, 'administrator');
    await signIn(lab, other.token);
    const { cookie } = await signIn(lab, person.token);
    expect((await listTests(lab, { cookie: cookie.replace('=', `=${other.id}.`) })).status).toBe(401);
  });
});
