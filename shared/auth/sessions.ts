import type { Request, Response } from 'express';
import type { Caller } from '../model/caller';
import { Problem } from '../model/errors';
import { labOf, type Ports } from '../platform/ports';
import { checkApiToken, holderOf } from './api-tokens';
import { clearCookie, needsSecureCookie, readCookie, setCookie } from './cookies';
import { admit } from './roles';
import { hashOf, newSecret } from './secrets';
import {
  addSession,
  deleteSession,
  getPerson,
  getSession,
  getToken,
  putPerson,
  type Account,
  type Session,
} from './store';

/** Long enough for a wall screen. */
const TOKEN_SESSION_MS = 90 * 24 * 3600_000;
/** A working day. It is also how long someone may keep a group, or an account, that the provider has ended. */
const COMPANY_SESSION_MS = 12 * 3600_000;

/** The lab's cookie is of a person or of a token of `default`. A token of another project has one beside it. */
function cookieNameOf({ project }: Ports): string {
  return project ? `vts_session_${project.name}` : 'vts_session';
}

/** Those whose sessions count here, the project first. */
function keepersOf(ports: Ports): Ports[] {
  return ports.project ? [ports, ports.project.lab] : [ports];
}

export async function callerOfCookie(ports: Ports, request: Request): Promise<Caller | undefined> {
  let hasEnded = false;
  for (const keeper of keepersOf(ports)) {
    const cookie = readCookie(request, cookieNameOf(keeper));
    if (!cookie) continue;
    const stored = await getSession(keeper.entities, hashOf(cookie));
    const session = stored && stored.expiresAtMs > ports.now() ? stored : undefined;
    const person = session && 'email' in session && (await getPerson(labOf(ports).entities, session.email));
    if (person && keeper === labOf(ports)) return admit(ports, person);
    const token = session && 'tokenId' in session && (await getToken(keeper.entities, session.tokenId));
    if (!token) hasEnded = true;
    else if (keeper === ports) return holderOf(token, ports.now());
    else if (token.role === 'administrator') return { ...holderOf(token, ports.now()), runsLab: true };
  }
  if (hasEnded) throw new SessionEnded();
  return undefined;
}

export class SessionEnded extends Problem {
  constructor() {
    super(401, 'The session has ended. Sign in again.');
  }
}

/** The cookie outlasts a short session, so that its holder can be told that it has ended. */
async function begin(keeper: Ports, session: Session, response: Response, secure: boolean): Promise<void> {
  const cookie = newSecret();
  await addSession(keeper.entities, hashOf(cookie), session, keeper.now());
  setCookie(response, cookieNameOf(keeper), cookie, { secure, maxAge: TOKEN_SESSION_MS });
}

export async function beginTokenSession(ports: Ports, secret: string, response: Response): Promise<Caller> {
  const secure = needsSecureCookie(ports, response.req.headers.origin);
  const caller = await checkApiToken(ports, secret);
  const session = { tokenId: caller.tokenId!, expiresAtMs: ports.now() + TOKEN_SESSION_MS };
  await begin(caller.runsLab ? labOf(ports) : ports, session, response, secure);
  return caller;
}

export async function beginCompanySession(
  lab: Ports,
  account: Account,
  response: Response,
  secure: boolean,
): Promise<void> {
  await putPerson(lab.entities, { ...account, signedInAtMs: lab.now() });
  await begin(lab, { email: account.email, expiresAtMs: lab.now() + COMPANY_SESSION_MS }, response, secure);
}

export async function endSession(ports: Ports, response: Response): Promise<void> {
  for (const keeper of keepersOf(ports)) {
    const cookie = readCookie(response.req, cookieNameOf(keeper));
    if (!cookie) continue;
    if (await getSession(keeper.entities, hashOf(cookie))) await deleteSession(keeper.entities, hashOf(cookie));
    clearCookie(response, cookieNameOf(keeper));
  }
}
