import { parseCookie } from 'cookie';
import type { CookieOptions, Request, Response } from 'express';
import { isLoopback } from '../http/origin';
import { Problem } from '../model/errors';
import type { Ports } from '../platform/ports';

/** Browsers let only this very host set a cookie with the prefix, and only over HTTPS. */
const SECURE_PREFIX = '__Host-';
/** Lax, so that a link in a notification opens signed in. */
const OPTIONS: CookieOptions = { httpOnly: true, sameSite: 'lax' };

export function readCookie(request: Request, name: string): string | undefined {
  const cookies = parseCookie(request.headers.cookie ?? '');
  return cookies[SECURE_PREFIX + name] ?? cookies[name];
}

export function setCookie(
  response: Response,
  name: string,
  value: string,
  options: { secure: boolean; maxAge: number },
): void {
  response.cookie(options.secure ? SECURE_PREFIX + name : name, value, { ...OPTIONS, ...options });
}

export function clearCookie(response: Response, name: string): void {
  response.clearCookie(name, OPTIONS).clearCookie(SECURE_PREFIX + name, { ...OPTIONS, secure: true });
}

/** `origin` is the browser's, which alone knows whether its page came over HTTPS, since a proxy may end TLS. */
export function needsSecureCookie({ settings: { VTS_PUBLIC_URL } }: Ports, origin: string | undefined): boolean {
  if (!origin?.startsWith('http:') || !URL.canParse(origin)) return true;
  const isChosen = VTS_PUBLIC_URL !== undefined && new URL(VTS_PUBLIC_URL).origin === origin;
  if (isChosen || isLoopback(new URL(origin).hostname)) return false;
  throw new Problem(
    400,
    `Signing in over plain HTTP would show the session to the network. Serve HTTPS (--tls-cert and --tls-key, or a ` +
      `proxy), or accept that by starting the server with VTS_PUBLIC_URL=${origin}.`,
  );
}
