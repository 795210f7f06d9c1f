import type { Token } from '../../model/api/access';
import type { Page, PageQuery } from '../../model/api/endpoint';
import type { Entities, Entity, EntityReader, Key } from '../../platform/entities';
import { keyName } from '../../storage/keys';
import { pageByKey } from '../../storage/paging';

/** A browser that signed in with a token. */
export interface StoredSession {
  hash: string;
  expiresAtMs: number;
}

/** Only hashes are kept, so a copy of the data signs nobody in. */
export interface ApiToken extends Token {
  hash: string;
  /** Oldest first. They lie in their token, and so end with it. */
  sessions: StoredSession[];
}

const KIND = 'ApiToken';

export function tokenKey(id: string): Key {
  return [KIND, keyName(id)];
}

export function tokenEntity(token: ApiToken): Entity<ApiToken> {
  return { key: tokenKey(token.id), indexed: token.email ? { email: token.email } : {}, document: token };
}

export async function getToken(reader: EntityReader, id: string): Promise<ApiToken | undefined> {
  const [entity] = await reader.get<ApiToken>([tokenKey(id)]);
  return entity?.document;
}

function withoutHashes({ hash, sessions, ...token }: ApiToken): Token {
  return token;
}

export function listTokens(entities: Entities, page: PageQuery): Promise<Page<Token>> {
  return pageByKey<ApiToken, Token>(entities, { kind: KIND }, page, ({ document }) => withoutHashes(document!));
}

/** Up to `limit` keys of the tokens that a person holds. */
export function tokenKeysOf(entities: Entities, email: string, limit: number): Promise<Key[]> {
  return entities.queryKeys({ kind: KIND, equal: { email }, limit });
}
