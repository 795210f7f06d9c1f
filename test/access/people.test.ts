import { mayGetMail } from '../../shared/auth';
import { storeSessionsApart } from '../../shared/features/access';
import { keepFavoritesByAddress } from '../../shared/features/notifications';
import { putFavorites } from '../../shared/features/notifications/store/favorite';
import { hashOf } from '../../shared/auth/secrets';
import { getToken, tokenEntity } from '../../shared/auth/store';
import { createServices } from '../../shared/storage/services';
import { clientOf } from '../../testing/client';
import { breakage, outboxOf, startSmtp } from '../notifications/support';
import { results, startCompany } from '../projects/support';
import { bearer, postReport, tokenFor } from './calls';
import { HOST_CLIENT, startGoogle } from './google';

const DAY = 24 * 60;
const email = 'ann@customer.example';

let google, smtp, lab, outbox;
beforeAll(async () => (google = await startGoogle()));
beforeEach(async () => {
  smtp = await startSmtp();
  lab = await startCompany({
    environment: { ...google.environment, VTS_SMTP_URL: smtp.url, VTS_NOTIFY_QUIET_MINUTES: '0' },
  });
  outbox = outboxOf(lab.services, lab.clock);
});

async function throughIap(address, url = lab.url) {
  const iat = Math.floor(lab.services.now() / 1000);
  const assertion = await google.assertion({ email: address, hd: address.split('@')[1], iat, exp: iat + 600 });
  return clientOf(url, { 'x-goog-iap-jwt-assertion': assertion });
}

describe('roles', () => {
  it('are given to an address or a domain in one project, where IAP alone no longer opens default', async () => {
    await (await throughIap('early@other.example')).list('/tests');
    const [a] = [await lab.addProject('a'), await lab.addProject('b')];
    await a.call('PUT', '/roles', { who: '@Customer.example', role: 'viewer' });
    await a.call('PUT', '/roles', { who: email, role: 'triager' });
    const ann = await throughIap(email, a.url);
    expect((await ann.get('/session')).caller.role).toBe('triager');
    expect(await ann.list('/projects')).toEqual([{ name: 'a', path: '/p/a' }]);
    const sessionAt = async (path) => (await throughIap(email, lab.url + path)).get('/session');
    for (const path of ['', '/p/b', '/p/missing']) {
      expect(await sessionAt(path)).toEqual({
        signIn: 'iap',
        visitor: { email, projects: [{ name: 'a', path: '/p/a' }] },
      });
    }
    expect(await (await throughIap('early@other.example')).list('/tests')).toEqual([]);
    expect(await a.list('/people')).toMatchObject([{ email, role: 'triager', tokens: 0 }]);

    const { token } = await a.newToken('viewer', { email });
    await a.call('DELETE', `/people/${email}`);
    await expect(ann.list('/tests')).rejects.toThrow('403');
    lab.clock.offset += 10_001;
    await expect(clientOf(a.url, bearer(token)).list('/tests')).rejects.toThrow('401');
    expect(await a.list('/people')).toEqual([]);
  });

  it('let a host upload only to the project that lists its client', async () => {
    const [a, b] = [await lab.addProject('a'), await lab.addProject('b')];
    await a.call('PUT', '/roles', { who: 'client:77', role: 'uploader' });
    const { json } = await postReport({ url: `${a.url}/` }, google.accessToken('77'));
    expect(await a.outcome(json.id)).toMatchObject({ status: 'ingested' });
    const refusals = [];
    for (const [url, client] of [
      [a.url, HOST_CLIENT],
      [b.url, '77'],
      [`${lab.url}/p/missing`, '77'],
    ]) {
      refusals.push((await postReport({ url }, google.accessToken(client))).json);
    }
    expect(refusals).toEqual(Array(3).fill({ ...refusals[0], status: 401 }));
    expect((await postReport(lab, google.accessToken('77'))).status).toBe(403);
  });

  it('are not lost to the last administrator by one request', async () => {
    const { tokenId } = (await lab.admin.get('/session')).caller;
    await expect(lab.admin.call('DELETE', `/tokens/${tokenId}`)).rejects.toThrow(
      '409 That would leave no administrator',
    );
    await lab.admin.call('PUT', '/roles', { who: email, role: 'administrator' });
    const ann = await throughIap(email);
    await ann.call('DELETE', `/tokens/${tokenId}`);
    await expect(ann.call('DELETE', `/roles/${email}`)).rejects.toThrow('409');
    await expect(ann.call('DELETE', `/people/${email}`)).rejects.toThrow('409');
    await expect(ann.call('PUT', '/roles', { who: email, role: 'viewer' })).rejects.toThrow('409');
  });
});

describe('mail', () => {
  let builds = 1;
  async function subjectsAfter(minutes) {
    lab.clock.offset += minutes * 60_000;
    await outbox.tell(breakage('Camera', ['C#a'], String(++builds)));
    await outbox.deliverAfter();
    return smtp.mails.splice(0).map(({ subject }) => subject.replace(/:.*/, ''));
  }
  beforeEach(() => outbox.subscribe(email, 'Camera'));

  it('stops when a token expires', async () => {
    await tokenFor(lab, 'viewer', { email, expiresInDays: 2 });
    expect([await subjectsAfter(DAY), await subjectsAfter(DAY)]).toEqual([['Camera'], []]);
  });

  it('that is queued does not go to someone who has since been revoked', async () => {
    const { id } = await tokenFor(lab, 'viewer', { email });
    smtp.refused.add(email);
    await subjectsAfter(0);
    smtp.refused.clear();
    await lab.admin.call('DELETE', `/tokens/${id}`);
    await outbox.deliverAfter(60);
    expect(await lab.admin.list('/deliveries')).toMatchObject([{ status: 'dropped' }]);
    expect(smtp.mails).toEqual([]);
  });

  it('pauses after 30 days without a sign-in, says so once, and goes on after the next', async () => {
    await (await throughIap(email)).list('/tests');
    expect(await subjectsAfter(29 * DAY)).toEqual(['Camera']);
    expect(await subjectsAfter(2 * DAY)).toEqual(['Your mail from the VTS dashboard is paused']);
    expect(await subjectsAfter(DAY)).toEqual([]);
    await (await throughIap(email)).list('/tests');
    expect(await subjectsAfter(0)).toEqual(['Camera']);
  });

  it("may go to a team's list, and not to someone whose role has gone", async () => {
    await lab.addProject('a');
    await lab.admin.call('PUT', '/roles', { who: email, role: 'viewer' });
    await (await throughIap(email)).list('/tests');
    await lab.admin.call('DELETE', `/roles/${email}`);
    expect([await mayGetMail(lab.services, 'team@example.com'), await mayGetMail(lab.services, email)]).toEqual([
      true,
      false,
    ]);
  });
});

it('keeps the favourites, and the mail, of someone who moves from a token to a sign-in', async () => {
  await lab.admin.upload(results('Camera'), { build: '1' });
  const { id, token } = await tokenFor(lab, 'viewer', { email });
  await clientOf(lab.url, bearer(token)).call('PUT', '/favorites/Camera', {});
  const ann = await throughIap(email);
  await ann.get('/session');
  await lab.admin.call('DELETE', `/tokens/${id}`);
  expect(await ann.list('/favorites')).toMatchObject([{ module: 'Camera', muted: false }]);
});

it("carries over format 1's sessions, and the favourites of its Google accounts", async () => {
  const services = createServices(lab.services);
  const token = await getToken(services.entities, (await tokenFor(lab, 'viewer')).id);
  const cookie = `${token.id}.${'ab'.repeat(32)}`;
  await services.entities.put([
    tokenEntity({ ...token, sessions: [{ hash: hashOf(cookie), expiresAtMs: Date.now() + 60_000 }] }),
  ]);
  await putFavorites(services.entities, [
    { userId: 'accounts.google.com:7', userName: email, email, module: 'Old', muted: false },
  ]);
  for (const step of [storeSessionsApart, keepFavoritesByAddress])
    for (let run = 0; run < 2; run++) await step.runBatch(services);
  expect(await clientOf(lab.url, { cookie: `vts_session=${cookie}` }).list('/tests')).toEqual([]);
  expect(await lab.admin.list('/tests/Old/subscribers')).toHaveLength(1);
  expect(await mayGetMail(services, email)).toBe(true);
  expect(await (await throughIap(email)).list('/favorites')).toMatchObject([{ module: 'Old' }]);
});
