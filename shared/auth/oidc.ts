// Sign-in with the company's accounts: OpenID Connect's code flow, with PKCE.
import type { Request, Response } from 'express';
import * as client from 'openid-client';
import { z } from 'zod';
import { finishSignIn, type SignInError } from '../model/api/access';
import { messageOf } from '../model/errors';
import type { Ports } from '../platform/ports';
import { clearCookie, needsSecureCookie, readCookie, setCookie } from './cookies';
import { hashOf } from './secrets';
import { beginCompanySession } from './sessions';
import type { Account } from './store';

const TIMEOUT_SECONDS = 10;
/** For typing a password and a second factor. */
const ATTEMPT_MS = 15 * 60_000;
const GOOGLE = 'https://accounts.google.com';

/** What the browser keeps while it is at the provider. */
const Attempt = z.object({ state: z.string(), nonce: z.string(), verifier: z.string(), next: z.string() });

const Claims = z.looseObject({
  email: z.email({ pattern: z.regexes.html5Email }).toLowerCase(),
  /** Some providers leave it out, and some write it as text. */
  email_verified: z.literal([true, 'true']).optional(),
  name: z.string().min(1).optional().catch(undefined),
  hd: z.string().toLowerCase().optional(),
});

/** One for each attempt, so that several tabs can sign in at once. */
function cookieNameOf(state: string): string {
  return `vts_sign_in_${hashOf(state).slice(0, 12)}`;
}

/** The provider accepts only an address that was registered with it, so a forged Host header leads nowhere. */
function originOf({ settings }: Ports, request: Request): string {
  return new URL(settings.VTS_PUBLIC_URL ?? `${request.protocol}://${request.host}`).origin;
}

/** Never a page of another site. */
function pageAt(origin: string, path: string, error?: SignInError): string {
  const asked = URL.canParse(path, origin) ? new URL(path, origin) : undefined;
  const page = asked?.origin === origin ? asked : new URL(origin);
  if (error) page.searchParams.set('signInError', error);
  else if (page.searchParams.has('signInError')) page.searchParams.delete('signInError');
  return page.href;
}

/** It is asked at each sign-in, so a provider that is down gets a page of ours and not the browser's error. */
function discover({ settings }: Ports): Promise<client.Configuration> {
  const { VTS_OIDC_ISSUER, VTS_OIDC_CLIENT_ID, VTS_OIDC_CLIENT_SECRET: secret } = settings;
  const issuer = new URL(VTS_OIDC_ISSUER!);
  const authenticate: client.ClientAuth = (server, ...rest) => {
    const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    return (takesPost ? client.ClientSecretPost(secret) : client.ClientSecretBasic(secret))(server, ...rest);
  };
  // The setting allows plain HTTP only on loopback.
  const execute = issuer.protocol === 'http:' ? [client.allowInsecureRequests] : [];
  return client.discovery(issuer, VTS_OIDC_CLIENT_ID!, secret, authenticate, { execute, timeout: TIMEOUT_SECONDS });
}

/** Answers with where to send the browser. */
export async function beginCompanySignIn(lab: Ports, next: string, response: Response): Promise<string> {
  const origin = originOf(lab, response.req);
  const secure = needsSecureCookie(lab, origin);
  const provider = await discover(lab).catch((error: unknown) => void logFailure(lab, error));
  if (!provider) return pageAt(origin, next, 'provider');
  const attempt = {
    state: client.randomState(),
    nonce: client.randomNonce(),
    verifier: client.randomPKCECodeVerifier(),
    next,
  };
  const cookie = Buffer.from(JSON.stringify(attempt)).toString('base64url');
  setCookie(response, cookieNameOf(attempt.state), cookie, { secure, maxAge: ATTEMPT_MS });
  const hasGroups = provider.serverMetadata().scopes_supported?.includes('groups');
  return client.buildAuthorizationUrl(provider, {
    redirect_uri: origin + finishSignIn.path,
    scope: `openid email profile${hasGroups ? ' groups' : ''}`,
    state: attempt.state,
    nonce: attempt.nonce,
    code_challenge: await client.calculatePKCECodeChallenge(attempt.verifier),
    code_challenge_method: 'S256',
  }).href;
}

/** Answers with where to send the browser. */
export async function finishCompanySignIn(lab: Ports, response: Response): Promise<string> {
  const origin = originOf(lab, response.req);
  const url = new URL(finishSignIn.path + new URL(response.req.url, origin).search, origin);
  const cookieName = cookieNameOf(url.searchParams.get('state') ?? '');
  const attempt = attemptOf(readCookie(response.req, cookieName));
  if (!attempt) return pageAt(origin, '/', 'state');
  clearCookie(response, cookieName);

  let claims: object;
  try {
    claims = await redeem(await discover(lab), url, attempt);
  } catch (error) {
    logFailure(lab, error);
    const isRefusal = error instanceof client.AuthorizationResponseError || error instanceof client.ResponseBodyError;
    return pageAt(origin, attempt.next, isRefusal && error.error !== 'invalid_client' ? 'refused' : 'provider');
  }
  const account = accountOf(lab, claims);
  if (!account) return pageAt(origin, attempt.next, 'email');
  await beginCompanySession(lab, account, response, needsSecureCookie(lab, origin));
  lab.log.info({ email: account.email, groups: account.groups }, 'signed in');
  return pageAt(origin, attempt.next);
}

function attemptOf(cookie = ''): z.infer<typeof Attempt> | undefined {
  try {
    return Attempt.parse(JSON.parse(Buffer.from(cookie, 'base64url').toString()));
  } catch {
    return undefined;
  }
}

/** Providers differ in which claims they put in the ID token, and which they tell on request. */
async function redeem(provider: client.Configuration, url: URL, attempt: z.infer<typeof Attempt>): Promise<object> {
  const checks = { expectedState: attempt.state, expectedNonce: attempt.nonce, pkceCodeVerifier: attempt.verifier };
  const tokens = await client.authorizationCodeGrant(provider, url, checks);
  const claims = tokens.claims()!;
  if (!provider.serverMetadata().userinfo_endpoint) return claims;
  return { ...(await client.fetchUserInfo(provider, tokens.access_token, claims.sub)), ...claims };
}

function accountOf({ settings }: Ports, given: object): Account | undefined {
  const claims = Claims.safeParse(given).data;
  if (!claims) return undefined;
  const { email, name = email } = claims;
  const groups = [claims[settings.VTS_OIDC_GROUPS_CLAIM]].flat().filter((group) => typeof group === 'string');
  // Anyone can keep a private Google account under an address that they once had.
  return { email, name, groups, domain: claims.iss === GOOGLE ? claims.hd : email.split('@')[1] };
}

/** The library's errors hold the provider's whole answer, tokens included, so only their text is logged. */
function logFailure({ log }: Ports, error: unknown): void {
  const { error: code, cause } = error as { error?: string; cause?: unknown };
  log.warn(
    { detail: messageOf(error), code, cause: cause instanceof Error ? cause.message : undefined },
    'sign-in failed',
  );
}
