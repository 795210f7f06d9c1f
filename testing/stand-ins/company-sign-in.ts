import { text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair } from 'jose';
import Provider from 'oidc-provider';
import { serveHttp } from './http-server';

const CLIENT = { client_id: 'vts', client_secret: 'a secret-with_odd.characters' };
const LOGIN_FORM = '<link rel="icon" href="data:,"><form method="post"><input name="login" aria-label="Login"></form>';

/**
 * A real OpenID Connect provider on loopback. `accounts` maps a login to its claims, and may be changed. Whoever types
 * a login is signed in, with no password. Call `register` once the dashboard's address is known.
 */
export async function startCompanySignIn(accounts) {
  const key = await exportJWK((await generateKeyPair('RS256', { extractable: true })).privateKey);
  const state = { isDown: false, provider: undefined };
  const server = await serveHttp(async (request, response) => {
    const { provider, isDown } = state;
    if (isDown) return void request.socket.destroy();
    if (!request.url.startsWith('/interaction/')) return provider.callback()(request, response);
    if (request.method === 'GET') return void response.setHeader('content-type', 'text/html').end(LOGIN_FORM);
    const accountId = new URLSearchParams(await text(request)).get('login');
    await provider.interactionFinished(request, response, { login: { accountId } });
  });

  function register(dashboardUrl) {
    state.provider = new Provider(server.url, {
      clients: [{ ...CLIENT, redirect_uris: [`${dashboardUrl}/api/v1/session/callback`] }],
      jwks: { keys: [key] },
      cookies: { keys: ['only for tests'] },
      claims: { email: ['email', 'email_verified'], profile: ['name'], groups: ['groups'] },
      features: { devInteractions: { enabled: false } },
      pkce: { required: () => true },
      ttl: Object.fromEntries(['AccessToken', 'Grant', 'IdToken', 'Interaction', 'Session'].map((name) => [name, 600])),
      findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId, ...accounts[accountId] }) }),
      // A company's own application asks for no consent.
      async loadExistingGrant({ oidc: { session, params } }) {
        const grant = new state.provider.Grant({ clientId: CLIENT.client_id, accountId: session.accountId });
        grant.addOIDCScope(params.scope);
        await grant.save();
        return grant;
      },
    });
  }

  const environment = {
    VTS_OIDC_ISSUER: server.url,
    VTS_OIDC_CLIENT_ID: CLIENT.client_id,
    VTS_OIDC_CLIENT_SECRET: CLIENT.client_secret,
  };
  return { ...server, state, register, environment };
}
