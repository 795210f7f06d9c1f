import { signInMethodOf } from '../../auth';
import { issueToken } from '../../auth/api-tokens';
import { beginSession, endSession } from '../../auth/sessions';
import { listTokens } from '../../auth/store';
import { route, type Route } from '../../http/route';
import * as api from '../../model/api/access';
import { Problem } from '../../model/errors';
import { revokeToken } from './revoke';

export const accessRoutes: Route[] = [
  route(api.getSession, async ({ caller }, { settings }) => ({
    caller,
    signIn: signInMethodOf(settings, caller),
    apiUrl: settings.VTS_API_URL,
  })),

  route(api.signIn, async ({ body, caller, response }, services) => {
    const signIn = signInMethodOf(services.settings, caller);
    if (signIn === 'none') throw new Problem(400, 'This server has no sign-in: you are its administrator already.');
    if (signIn === 'iap') throw new Problem(400, 'People sign in to this server through Google, not with a token.');
    return { caller: await beginSession(services, body.token, response), signIn };
  }),

  route(api.signOut, async ({ response }, services) => void (await endSession(services, response))),

  route(api.listTokens, ({ query }, { entities }) => listTokens(entities, query)),

  route(api.createToken, async ({ body, caller, response }, services) => {
    const token = await issueToken(services, body, caller.name);
    services.log.info({ tokenId: token.id, role: token.role, by: caller.id }, 'token created');
    response.set('Cache-Control', 'no-store');
    return token;
  }),

  route(api.revokeToken, async ({ params: { id }, caller }, services) => {
    await revokeToken(services, id);
    services.log.info({ tokenId: id, by: caller.id }, 'token revoked');
    return undefined;
  }),
];
