import type { CreatedToken, NewToken, Token } from '../model/api/access';
import type { Caller } from '../model/caller';
import { Problem } from '../model/errors';
import type { EntityReader } from '../platform/entities';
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
  await services.entities.put([tokenEntity({ ...token, hash: hashOf(secret), sessions: [] })]);
  return { ...token, token: secret };
}

export async function findToken(reader: EntityReader, secret: string): Promise<ApiToken | undefined> {
  const id = TOKEN_FORM.exec(secret)?.[1];
  const token = id === undefined ? undefined : await getToken(reader, id);
  return token?.hash === hashOf(secret) ? token : undefined;
}

export function requireValid(token: ApiToken | undefined, nowMs: number): ApiToken {
  if (!token) throw new Problem(401, 'The token is not known here. It may be incomplete, or have been revoked.');
  if (token.expiresAt && Date.parse(token.expiresAt) <= nowMs) {
    throw new Problem(401, `The token ${token.id} expired at ${token.expiresAt}.`);
  }
  return token;
}

export function holderOf({ id, name, email, role }: ApiToken): Caller {
  return { id: email ? `email:${email}` : `token:${id}`, name, email, role };
}

/** A token is read at most once in `cacheMs`, which is therefore how long a revoked one may go on working. */
export function apiTokenChecker(services: Services, cacheMs: number): (secret: string) => Promise<Caller> {
  const read = (secret: string) => findToken(services.entities, secret);
  const recall = remembering(services, async (secret) => ({ value: await read(secret), holdsForMs: cacheMs }));
  const find = cacheMs > 0 ? recall : read;
  return async (secret) => holderOf(requireValid(await find(secret), services.now()));
}
