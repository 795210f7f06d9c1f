import { getSession } from '../../shared/model/api/access';
import { callApi } from '../../shared/model/api/client';
import { getHealth } from '../../shared/model/api/health';
import { listTests } from '../../shared/model/api/tests';
import { failed, ok, plainRequest, type Check } from './check';

/** IAP marks with it the answers that it makes itself. */
const FROM_IAP = 'x-goog-iap-generated-response';

export const address: Check = {
  name: 'Address',
  advice: "Give the server's address with --url or VTS_URL. On Google Cloud that is public_url.",
  async run({ connection: { baseUrl } }) {
    const response = await fetch(baseUrl + getHealth.path, plainRequest());
    if (response.headers.has(FROM_IAP)) throw new Error(`${baseUrl} is behind IAP, which turns API tokens away.`);
    const health = (await response.json().catch(() => undefined)) as { status?: unknown } | undefined;
    if (health?.status === 'ok') return ok(`${baseUrl} answers.`);
    const target = response.headers.get('location');
    throw new Error(
      `${baseUrl} answers ${response.status}${target ? `, to ${target}` : ', and not as vts-dashboard does'}.`,
    );
  },
};

export const signIn: Check = {
  name: 'Sign-in',
  advice: "Give an administrator's token with --token or VTS_TOKEN. A proxy must pass on the Authorization header.",
  async run({ connection }) {
    // Unlike the session's route, this one says why a credential is refused.
    await callApi(connection, listTests, { query: { limit: 1 } }, plainRequest());
    const { caller, signIn } = await callApi(connection, getSession, {}, plainRequest());
    if (signIn === 'none') return ok('It is off: the server answers only its own machine.');
    if (caller?.role !== 'administrator') throw new Error(`The token has the role ${caller?.role}.`);
    const anonymous = await fetch(connection.baseUrl + listTests.path, plainRequest());
    return anonymous.ok
      ? failed('A request without a token gets results.', 'Stop the proxy from caching answers or adding a credential.')
      : ok(`The token is that of ${caller.name}, and a request without one is refused.`);
  },
};

export const dashboard: Check = {
  name: 'Dashboard',
  advice: 'Set VTS_PUBLIC_URL to the address at which people open the dashboard. On Google Cloud, turn IAP on for it.',
  async run({ connection: { baseUrl } }) {
    const home = await fetch(`${baseUrl}/`, plainRequest());
    if (home.ok && home.headers.get('content-type')?.startsWith('text/html'))
      return ok('It is served at this address.');
    // On Google Cloud, the public address sends people to the dashboard's.
    const target = home.headers.get('location');
    if (!target) throw new Error(`${baseUrl}/ answers ${home.status}, with no page.`);
    const page = await fetch(new URL(target, baseUrl), plainRequest());
    if (!page.headers.has(FROM_IAP)) throw new Error(`${target} answers ${page.status}, and not from IAP.`);
    if ([302, 401].includes(page.status))
      return ok(`${target} asks people to sign in with Google. Try that in a browser.`);
    return failed(`IAP answers ${page.status} at ${target}.`, 'Outside an organization, give IAP an OAuth client.');
  },
};
