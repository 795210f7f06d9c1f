import type { Request, RequestHandler } from 'express';
import { refuseForeignHosts } from '../http/origin';
import type { Authenticator } from '../http/route';
import type { SignInMethod } from '../model/api/access';
import type { Caller } from '../model/caller';
import { Problem } from '../model/errors';
import type { AuthSettings } from '../model/settings/auth';
import type { Services } from '../storage/services';
import { accessTokenChecker } from './access-tokens';
import { apiTokenChecker, isApiToken } from './api-tokens';
import { LOCAL_ADMINISTRATOR, refuseProxies } from './local';
import { callerOfCookie } from './sessions';

export { mayGetMail } from './mail';

/** Spares Datastore nearly every read of a busy token, and still ends a revoked one while its administrator watches. */
const TOKEN_CACHE_MS = 10_000;
/** A JWT's header is a JSON object, whose base64 begins so. */
const JWT_START = 'eyJ';

interface Access {
  authenticate: Authenticator;
  guards: RequestHandler[];
}

export interface AccessOptions {
  /** The server can be reached from beyond loopback, so it always requires sign-in. */
  isExposed: boolean;
  /** How long a check of an API token holds. Where reads cost nothing, 0 makes a revocation immediate. */
  tokenCacheMs?: number;
}

export function createAccess(services: Services, { isExposed, tokenCacheMs = TOKEN_CACHE_MS }: AccessOptions): Access {
  if (isExposed || configuresSignIn(services.settings)) {
    return { authenticate: authenticator(services, tokenCacheMs), guards: [] };
  }
  return {
    authenticate: async ({ project }) => (project ? { ...LOCAL_ADMINISTRATOR, runsLab: true } : LOCAL_ADMINISTRATOR),
    guards: [refuseProxies, refuseForeignHosts],
  };
}

export function configuresSignIn(settings: AuthSettings): boolean {
  const { VTS_HOST_CLIENT_IDS, VTS_ID_TOKEN_AUDIENCES, VTS_ADMINISTRATORS, VTS_UPLOADERS, VTS_VIEWERS } = settings;
  const listed = [VTS_HOST_CLIENT_IDS, VTS_ID_TOKEN_AUDIENCES, VTS_ADMINISTRATORS, VTS_UPLOADERS, VTS_VIEWERS].flat();
  return (
    settings.VTS_REQUIRE_SIGN_IN ||
    (settings.VTS_IAP_AUDIENCE ?? settings.VTS_OIDC_ISSUER) !== undefined ||
    listed.length > 0
  );
}

export function signInMethodOf(
  { VTS_IAP_AUDIENCE, VTS_OIDC_ISSUER }: AuthSettings,
  caller: Caller | undefined,
): SignInMethod {
  if (caller?.id === LOCAL_ADMINISTRATOR.id) return 'none';
  if (VTS_IAP_AUDIENCE) return 'iap';
  return VTS_OIDC_ISSUER ? 'oidc' : 'token';
}

/** The first credential that is present decides: a wrong one never falls back on the next. */
function authenticator(services: Services, tokenCacheMs: number): Authenticator {
  const { VTS_IAP_AUDIENCE, VTS_ID_TOKEN_AUDIENCES } = services.settings;
  const checkApiToken = apiTokenChecker(services, tokenCacheMs);
  const checkAccessToken = accessTokenChecker(services);
  // Only a server that meets a JWT loads the library for it.
  const load = async () => (await import('./google-accounts')).googleAccountChecker(services);
  let loaded: ReturnType<typeof load> | undefined;
  const google = () => (loaded ??= load());

  return async (ports, request, tokenInBody) => {
    const token = bearerOf(request) ?? tokenInBody?.trim();
    if (token && isApiToken(token)) return checkApiToken(ports, token);
    // Any other token that comes with an assertion was meant for IAP itself.
    const assertion = VTS_IAP_AUDIENCE && request.get('x-goog-iap-jwt-assertion');
    if (assertion) return (await google()).checkIapAssertion(ports, assertion);
    if (!token) return callerOfCookie(ports, request);
    if (!token.startsWith(JWT_START)) return checkAccessToken(ports, token);
    if (VTS_ID_TOKEN_AUDIENCES.length > 0) return (await google()).checkIdToken(ports, token);
    throw new Problem(401, "Google's ID tokens are accepted only with VTS_ID_TOKEN_AUDIENCES.");
  };
}

/** Other schemes, such as a proxy's own Basic, are not addressed to this server. */
function bearerOf(request: Request): string | undefined {
  return /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
}
