import { parseCookie } from 'cookie';
import type { CookieOptions, Request, Response } from 'express';
import { isLoopback } from '../http/origin';
import type { Caller } from '../model/caller';
import { Problem } from '../model/errors';
import type { Services } from '../storage/services';
import { findToken, holderOf, requireValid } from './api-tokens';
import { hashOf, newSecret } from './secrets';
import { getToken, tokenEntity } from './store';

const COOKIE = 'vts_session';
/** Browsers let only this very host set a cookie with the prefix, and only over HTTPS. */
const SECURE_COOKIE = `__Host-${COOKIE}`;
/** The token's ID, then a secret of the session's own. */
const COOKIE_FORM = /^([0-9a-f]+)\.[0-9a-f]+$/;
/** Long enough for a wall screen. */
const SESSION_MS = 90 * 24 * 3600_000;
const SESSIONS_PER_TOKEN = 50;
/** Lax, so that a link in a notification opens signed in. */
const COOKIE_OPTIONS: CookieOptions = { httpOnly: true, sameSite: 'lax' };

function cookieOf(request: Request): { tokenId: string; hash: string } | undefined {
  const cookies = parseCookie(request.headers.cookie ?? '');
  const match = COOKIE_FORM.exec(cookies[SECURE_COOKIE] ?? cookies[COOKIE] ?? '');
  return match ? { tokenId: match[1]!, hash: hashOf(match[0]) } : undefined;
}

export async function callerOfCookie({ entities, now }: Services, request: Request): Promise<Caller | undefined> {
  const cookie = cookieOf(request);
  if (!cookie) return undefined;
  const token = await getToken(entities, cookie.tokenId);
  const isOpen = token?.sessions.some(({ hash, expiresAtMs }) => hash === cookie.hash && expiresAtMs > now());
  if (!isOpen) throw new Problem(401, 'The session has ended. Sign in again.');
  return holderOf(requireValid(token, now()));
}

export async function beginSession(services: Services, secret: string, response: Response): Promise<Caller> {
  const secure = needsSecureCookie(services, response.req);
  const sessionSecret = newSecret();
  const { token, cookie } = await services.entities.transact(async (transaction) => {
    const token = requireValid(await findToken(transaction, secret), services.now());
    const cookie = `${token.id}.${sessionSecret}`;
    const session = { hash: hashOf(cookie), expiresAtMs: services.now() + SESSION_MS };
    const others = token.sessions.filter(({ hash }) => hash !== session.hash);
    transaction.put([tokenEntity({ ...token, sessions: [...others, session].slice(-SESSIONS_PER_TOKEN) })]);
    return { token, cookie };
  });
  response.cookie(secure ? SECURE_COOKIE : COOKIE, cookie, { ...COOKIE_OPTIONS, secure, maxAge: SESSION_MS });
  return holderOf(token);
}

export async function endSession(services: Services, response: Response): Promise<void> {
  const cookie = cookieOf(response.req);
  if (!cookie) return;
  await services.entities.transact(async (transaction) => {
    const token = await getToken(transaction, cookie.tokenId);
    const sessions = token?.sessions.filter(({ hash }) => hash !== cookie.hash) ?? [];
    if (token && sessions.length < token.sessions.length) transaction.put([tokenEntity({ ...token, sessions })]);
  });
  response.clearCookie(COOKIE, COOKIE_OPTIONS).clearCookie(SECURE_COOKIE, { ...COOKIE_OPTIONS, secure: true });
}

/** Only the browser knows whether its page came over HTTPS, since a proxy may end TLS. It says so in `Origin`. */
function needsSecureCookie({ settings: { VTS_PUBLIC_URL } }: Services, { headers: { origin } }: Request): boolean {
  if (!origin?.startsWith('http:') || !URL.canParse(origin)) return true;
  const isChosen = VTS_PUBLIC_URL !== undefined && new URL(VTS_PUBLIC_URL).origin === origin;
  if (isChosen || isLoopback(new URL(origin).hostname)) return false;
  throw new Problem(
    400,
    `Signing in over plain HTTP would show the session to the network. Serve HTTPS (--tls-cert and --tls-key, or a ` +
      `proxy), or accept that by starting the server with VTS_PUBLIC_URL=${origin}.`,
  );
}
