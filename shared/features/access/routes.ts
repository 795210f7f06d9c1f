import { signInMethodOf } from '../../auth';
import { issueToken } from '../../auth/api-tokens';
import { NoRole } from '../../auth/roles';
import { beginTokenSession, endSession, SessionEnded } from '../../auth/sessions';
import { getRoles, listTokens } from '../../auth/store';
import { route, type Route } from '../../http/route';
import * as api from '../../model/api/access';
import { NotFound, Problem } from '../../model/errors';
import { labOf, type Ports } from '../../platform/ports';
import { pageOfList } from '../../storage/paging';
import { projectsOfAccount } from '../projects';
import { keepAnAdministrator, listPeople, setRole } from './people';
import { revokeToken } from './revoke';

/** Only a server that has company sign-in loads the library for it. */
function companySignIn({ settings }: Ports) {
  if (!settings.VTS_OIDC_ISSUER) throw new Problem(404, 'This server has no company sign-in. See VTS_OIDC_ISSUER.');
  return import('../../auth/oidc');
}

export const accessRoutes: Route[] = [
  route(api.getSession, async ({ caller, refusal }, services) => {
    const { settings } = services;
    const account = refusal instanceof NoRole ? refusal.account : undefined;
    return {
      caller,
      signIn: signInMethodOf(settings, caller),
      hasEnded: refusal instanceof SessionEnded || undefined,
      visitor: account && {
        email: account.email,
        contact: settings.VTS_ACCESS_CONTACT,
        projects: await projectsOfAccount(labOf(services), account),
      },
      apiUrl: settings.VTS_API_URL,
    };
  }),

  route(api.beginSignIn, async ({ query, response }, services) => {
    const { beginCompanySignIn } = await companySignIn(services);
    return void response.redirect(await beginCompanySignIn(labOf(services), query.next, response));
  }),

  route(api.finishSignIn, async ({ response }, services) => {
    const { finishCompanySignIn } = await companySignIn(services);
    return void response.redirect(await finishCompanySignIn(labOf(services), response));
  }),

  route(api.signIn, async ({ body, caller, response }, services) => {
    const signIn = signInMethodOf(services.settings, caller);
    if (signIn === 'none') throw new Problem(400, 'This server has no sign-in: you are its administrator already.');
    if (signIn === 'iap') throw new Problem(400, 'People sign in to this server through Google, not with a token.');
    return { caller: await beginTokenSession(services, body.token, response), signIn };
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
    if (id === caller.tokenId) await keepAnAdministrator(services, caller, { revokes: (token) => token.id === id });
    await revokeToken(services, id);
    services.log.info({ tokenId: id, by: caller.id }, 'token revoked');
    return undefined;
  }),

  route(api.listGrants, async (_call, { entities }) => ({ items: (await getRoles(entities)).grants })),

  route(api.putGrant, async ({ body, caller }, services) => ({
    items: await setRole(services, caller, body.who, body.role),
  })),

  route(api.deleteGrant, async ({ params, caller }, services) => {
    const who = api.Grant.shape.who.safeParse(params.who).data ?? params.who;
    if (!(await getRoles(services.entities)).grants.some((grant) => grant.who === who))
      throw new NotFound('role for', who);
    return void (await setRole(services, caller, who));
  }),

  route(api.listPeople, async ({ query }, services) => pageOfList(await listPeople(services), query)),

  route(api.endAccess, async ({ params, caller }, services) => {
    const grant = api.Grant.safeParse({ who: params.email, role: 'none' }).data;
    if (!grant) throw new NotFound('person', params.email);
    return void (await setRole(services, caller, grant.who, 'none'));
  }),
];
