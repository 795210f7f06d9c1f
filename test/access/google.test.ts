import { jest } from '@jest/globals';
import fc from 'fast-check';
import { UnsecuredJWT } from 'jose';
import { startLab } from '../support/lab';
import { bearer, callerOf, listTests, postReport } from './calls';
import { HOST_CLIENT, IAP_AUDIENCE, newKey, startGoogle } from './google';

const iap = (assertion) => ({ 'x-goog-iap-jwt-assertion': assertion });
const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;
const email = 'admin@example.com';

let google;
let lab;
beforeAll(async () => (google = await startGoogle()));
beforeEach(async () => {
  google.requests.length = 0;
  lab = await startLab({ isExposed: true, environment: google.environment });
});

/** Runs `work` on clocks that stand still, but for a jump of `ms` whenever Google is asked. */
async function withSlowGoogle(ms, work) {
  const askedBefore = google.requests.length;
  const clocks = [Date, performance].map((clock) => {
    const start = Math.round(clock.now());
    return jest.spyOn(clock, 'now').mockImplementation(() => start + (google.requests.length - askedBefore) * ms);
  });
  return work().finally(() => clocks.forEach((clock) => clock.mockRestore()));
}

describe("a host's access token", () => {
  it('is checked once for many reports, and never in a URL', async () => {
    const token = google.accessToken();
    const answers = await Promise.all([1, 2, 3, 4].map((seed) => postReport(lab, token, seed)));
    answers.push(await postReport(lab, token, 5));
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 200, 200]);
    expect(google.requests).toEqual(['/tokeninfo']);
    expect(await callerOf(lab, bearer(token))).toMatchObject({ role: 'uploader', name: `Host ${HOST_CLIENT}` });
  });

  it('is refused once it has expired, although it was cached', async () => {
    const token = google.accessToken(HOST_CLIENT, 120);
    expect((await postReport(lab, token)).status).toBe(200);
    google.accessTokens.delete(token);
    lab.clock.offset = 121_000;
    expect((await postReport(lab, token)).status).toBe(401);
  });

  it('is refused if its client is not listed, with the ID to add', async () => {
    expect((await postReport(lab, google.accessToken('99'))).json).toMatchObject({
      status: 403,
      detail: 'The access token is of the client 99, which is not in VTS_HOST_CLIENT_IDS.',
    });
  });

  it('is not asked about again when Google has refused it', async () => {
    for (const seed of [1, 2]) expect((await postReport(lab, 'ya29.unknown', seed)).status).toBe(401);
    expect(google.requests).toHaveLength(1);
  });

  it('still gets its report in when tokeninfo is briefly down, since a host never retries', async () => {
    google.outage.push(503, 'reset', 429, 200);
    expect((await postReport(lab, google.accessToken())).status).toBe(200);
    expect(google.requests).toHaveLength(5);
  });

  it('is neither trusted nor held against the host when tokeninfo stays down', async () => {
    const token = google.accessToken();
    google.outage.push(...Array(100).fill(503));
    const answer = await withSlowGoogle(8000, () => postReport(lab, token));
    google.outage.length = 0;
    expect(answer.json).toMatchObject({ status: 503, detail: expect.stringContaining('is not answering') });
    expect((await postReport(lab, token)).status).toBe(200);
  });

  it('goes nowhere when no client is listed', async () => {
    const closed = await startLab({ environment: { ...google.environment, VTS_HOST_CLIENT_IDS: '' } });
    expect((await postReport(closed, google.accessToken())).json.detail).toContain('VTS_HOST_CLIENT_IDS');
    expect(google.requests).toEqual([]);
  });

  it('is refused with 401 whatever text it is', async () => {
    const tokens = fc.tuple(fc.constantFrom('', 'vts_', 'eyJ', 'ya29.'), fc.string({ unit: 'binary' }));
    await fc.assert(
      fc.asyncProperty(tokens, async (parts) => expect((await postReport(lab, parts.join(''))).status).toBe(401)),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe.each([
  { kind: 'an IAP assertion', make: 'assertion', headersOf: iap, alg: 'ES256', keys: '/iap' },
  { kind: 'an ID token', make: 'idToken', headersOf: bearer, alg: 'RS256', keys: '/certs' },
])('$kind', ({ make, headersOf, alg, keys }) => {
  const statusOf = async (claims, key) => (await listTests(lab, headersOf(await google[make](claims, key)))).status;

  it.each([
    [{ email: 'ADMIN@example.com' }, 'administrator'],
    [{ email: 'ci@lab.iam.gserviceaccount.com' }, 'uploader'],
    [{ email: 'qa@example.com', hd: 'example.com' }, 'viewer'],
  ])('gives %j the role %s', async (claims, role) => {
    expect(await callerOf(lab, headersOf(await google[make](claims)))).toMatchObject({
      id: 'accounts.google.com:7',
      email: claims.email.toLowerCase(),
      role,
    });
  });

  it.each([
    ['another audience', () => ({ aud: 'https://other.example' })],
    ['another issuer', () => ({ iss: 'https://other.example' })],
    ['an expiry in the past', () => ({ exp: inSeconds(-60) })],
    ['no expiry', () => ({ exp: undefined })],
    ['an issue time in the future', () => ({ iat: inSeconds(300) })],
    ['no email', () => ({ email: undefined })],
  ])('is refused with %s', async (_, claims) => {
    expect(await statusOf({ email, ...claims() })).toBe(401);
  });

  it("is refused unsigned, or signed by another key under the name of Google's", async () => {
    expect(await statusOf({ email }, await newKey(alg, google.keys[keys][0].kid))).toBe(401);
    const unsigned = new UnsecuredJWT({ email, aud: IAP_AUDIENCE, iss: 'https://cloud.google.com/iap' }).encode();
    expect((await listTests(lab, headersOf(unsigned))).status).toBe(401);
  });

  it('has its keys fetched once, through a brief outage, and again when they rotate', async () => {
    google.outage.push(500);
    expect([await statusOf({ email }), await statusOf({ email })]).toEqual([200, 200]);
    expect(google.requests).toEqual([keys, keys]);
    const next = await newKey(alg, 'next');
    google.keys[keys].push(next);
    const aMinuteOn = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
    expect(await statusOf({ email }, next).finally(() => aMinuteOn.mockRestore())).toBe(200);
  });
});

it('makes anyone whom IAP admits a viewer, and gives an ID token no role unless it is listed', async () => {
  const stranger = { email: 'qa@notexample.com', hd: 'notexample.com' };
  expect(await callerOf(lab, iap(await google.assertion(stranger)))).toMatchObject({ role: 'viewer' });
  for (const claims of [stranger, { email: 'unmanaged@example.com' }]) {
    expect((await listTests(lab, bearer(await google.idToken(claims)))).status).toBe(403);
  }
  expect((await listTests(lab, bearer(await google.idToken({ email, email_verified: false })))).status).toBe(401);
});

it("takes an ID token as a report's token", async () => {
  expect((await postReport(lab, await google.idToken({ email: 'ci@lab.iam.gserviceaccount.com' }))).status).toBe(200);
});

it("believes neither IAP's unsigned headers, nor an assertion where there is no IAP", async () => {
  expect((await listTests(lab, { 'x-goog-authenticated-user-email': `accounts.google.com:${email}` })).status).toBe(
    401,
  );
  const withoutIap = await startLab({ environment: { ...google.environment, VTS_IAP_AUDIENCE: '' } });
  expect((await listTests(withoutIap, iap(await google.assertion({ email })))).status).toBe(401);
});
