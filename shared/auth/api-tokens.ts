import type { CreatedToken, NewToken, Token } from '../model/api/access';
import { userIdOf, type Caller } from '../model/caller';
import { Problem } from '../model/errors';
import type { Ports } from '../platform/ports';
import type { Services } from '../storage/services';
import { hashOf, newSecret, remembering } from './secrets';
import { getToken, tokenEntity, type ApiToken } from './store';

/** Tells our tokens from Google's, and lets a secret scanner find them. */
const PREFIX = 'vts_';
/** `vts_ID_SECRET`, so whoever finds a leaked token can see which to revoke. */
const TOKEN_FORM = /^vts_([0-9a-f]{16})_[0-9a-f]{64}$/;
const ID_LENGTH = 16;
const DAY_MS = 24 * 3600_000;

export function isApiToken(secret: string): boolean {
  return secret.startsWith(PREFIX);
}

export async function issueToken(services: Services, request: NewToken, createdBy: string): Promise<CreatedToken> {
  const { expiresInDays, ...holder } = request;
  const id = newSecret().slice(0, ID_LENGTH);
  const secret = `${PREFIX}${id}_${newSecret()}`;
  const inDays = (days: number) => new Date(services.now() + days * DAY_MS).toISOString();
  const expiresAt = expiresInDays === undefined ? undefined : inDays(expiresInDays);
  const token: Token = { id, ...holder, createdAt: inDays(0), createdBy, expiresAt };
  await services.entities.put([tokenEntity({ ...token, hash: hashOf(secret) })]);
  return { ...token, token: secret };
}

async function findToken({ entities }: Ports, secret: string): Promise<ApiToken | undefined> {
  const id = TOKEN_FORM.exec(secret)?.[1];
  const token = id === undefined ? undefined : await getToken(entities, id);
  return token?.hash === hashOf(secret) ? token : undefined;
}

export function isValid({ expiresAt }: ApiToken, nowMs: number): boolean {
  return !expiresAt || Date.parse(expiresAt) > nowMs;
}

export function holderOf(token: ApiToken, nowMs: number): Caller {
  const { id, name, email, role, expiresAt } = token;
  if (!isValid(token, nowMs)) throw new Problem(401, `The token ${id} expired at ${expiresAt}.`);
  return { id: userIdOf({ id: `token:${id}`, email }), name, email, role, tokenId: id };
}

/** A project admits its own tokens, and those of the lab's administrators. */
export async function checkApiToken(ports: Ports, secret: string, find = findToken): Promise<Caller> {
  const own = await find(ports, secret);
  if (own) return holderOf(own, ports.now());
  const ofLab = ports.project && (await find(ports.project.lab, secret));
  if (ofLab?.role === 'administrator') return { ...holderOf(ofLab, ports.now()), runsLab: true };
  throw new Problem(
    401,
    'The token is not known here. It may be incomplete, be for another address, or have been revoked.',
  );
}

/** A token is read at most once in `cacheMs`, which is therefore how long a revoked one may go on working. */
export function apiTokenChecker(lab: Ports, cacheMs: number): (ports: Ports, secret: string) => Promise<Caller> {
  if (cacheMs === 0) return checkApiToken;
  const recall = remembering<ApiToken | undefined>(lab);
  const find: typeof findToken = (ports, secret) =>
    recall(`${ports.project?.id ?? '/'} ${secret}`, async () => ({
      value: await findToken(ports, secret),
      holdsForMs: cacheMs,
    }));
  return (ports, secret) => checkApiToken(ports, secret, find);
}
