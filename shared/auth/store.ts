import type { Token } from '../model/api/access';
import type { Page, PageQuery } from '../model/api/endpoint';
import { nameOf, type Entities, type Entity, type EntityReader } from '../platform/entities';
import { Kind } from '../storage/kind';

/** Only hashes are kept, so a copy of the data signs nobody in. */
export interface ApiToken {
  id: string;
  name: string;
  role: 'viewer' | 'triager' | 'uploader' | 'administrator';
  email?: string;
  createdAt: string;
  createdBy: string;
  expiresAt?: string;
  hash: string;
  /** The browsers that signed in with it, oldest first. They lie in their token, and so end with it. */
  sessions: { hash: string; expiresAtMs: number }[];
}

const TOKENS = new Kind<string, ApiToken, { email?: string }>('ApiToken', (id) => [id]);

export function tokenEntity(token: ApiToken): Entity {
  return TOKENS.entity(token.id, token, { email: token.email });
}

export function getToken(reader: EntityReader, id: string): Promise<ApiToken | undefined> {
  return TOKENS.get(reader, id);
}

export function deleteToken(entities: Entities, id: string): Promise<void> {
  return entities.delete([TOKENS.key(id)]);
}

export function listTokens(entities: Entities, page: PageQuery): Promise<Page<Token>> {
  return TOKENS.page(entities, {}, page, ({ id, name, role, email, createdAt, createdBy, expiresAt }) => {
    return { id, name, role, email, createdAt, createdBy, expiresAt };
  });
}

export async function holdsOtherToken(entities: Entities, email: string, id: string): Promise<boolean> {
  return (await TOKENS.keys(entities, { equal: { email } }, 2)).some((key) => nameOf(key) !== id);
}
