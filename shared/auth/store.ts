import type { Token } from '../model/api/access';
import type { Page, PageQuery } from '../model/api/endpoint';
import { nameOf, type Entities, type Entity, type EntityReader } from '../platform/entities';
import { Kind } from '../storage/kind';
import { forEachBatch } from '../storage/migration';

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
}

const TOKENS = new Kind<string, ApiToken, { email?: string }>('ApiToken', (id) => [id]);

export function tokenEntity(token: ApiToken): Entity {
  return TOKENS.entity(token.id, token, { email: token.email });
}

export function getToken(reader: EntityReader, id: string): Promise<ApiToken | undefined> {
  return TOKENS.get(reader, id);
}

/**
 * Addresses that have lost a token, or whose access was in another lab. Without this trace they would pass for ones
 * that never needed any.
 */
const FORMER_HOLDERS = new Kind<string, { email: string }>('FormerHolder', (email) => [email]);

export function noteLostAccess(entities: Entities, emails: Iterable<string>): Promise<void> {
  return entities.put([...new Set(emails)].map((email) => FORMER_HOLDERS.entity(email, { email })));
}

export async function deleteToken(entities: Entities, { id, email }: ApiToken): Promise<void> {
  if (email) await noteLostAccess(entities, [email]);
  await entities.delete([TOKENS.key(id)]);
}

export async function hasLostAccess(reader: EntityReader, email: string): Promise<boolean> {
  return (await FORMER_HOLDERS.get(reader, email)) !== undefined;
}

export function listTokens(entities: Entities, page: PageQuery): Promise<Page<Token>> {
  return TOKENS.page(entities, {}, page, ({ id, name, role, email, createdAt, createdBy, expiresAt }) => {
    return { id, name, role, email, createdAt, createdBy, expiresAt };
  });
}

/** Expired ones too. They are read again by key, since on a legacy database a query may show one that has gone. */
export async function allTokens(entities: Entities, email?: string): Promise<ApiToken[]> {
  const ids: string[] = [];
  for await (const key of TOKENS.scanKeys(entities, { equal: { email } })) ids.push(nameOf(key));
  return (await TOKENS.getEach(entities, ids)).filter((token) => token !== undefined);
}

/** A browser that has signed in with a token, which it ends with, or as a person. It is found by its cookie's hash. */
export type Session = ({ tokenId: string } | { email: string }) & { expiresAtMs: number };

const SESSIONS = new Kind<string, Session>('Session', (hash) => [hash]);
/** More than the one that is added, so that they never pile up. */
const EXPIRED_PER_SIGN_IN = 20;

function sessionEntity(hash: string, session: Session): Entity {
  return SESSIONS.entity(hash, session, undefined, session.expiresAtMs);
}

export async function addSession(entities: Entities, hash: string, session: Session, nowMs: number): Promise<void> {
  await entities.put([sessionEntity(hash, session)]);
  await entities.delete((await SESSIONS.listDue(entities, nowMs, EXPIRED_PER_SIGN_IN)).map(({ key }) => key));
}

export function getSession(reader: EntityReader, hash: string): Promise<Session | undefined> {
  return SESSIONS.get(reader, hash);
}

export function deleteSession(entities: Entities, hash: string): Promise<void> {
  return entities.delete([SESSIONS.key(hash)]);
}

/** In format 1 they lay within their token. The token is left alone until they are safe. */
export const storeSessionsApart = forEachBatch<ApiToken & { sessions?: { hash: string; expiresAtMs: number }[] }>(
  'store sessions apart from tokens',
  TOKENS,
  async (batch, { entities }) => {
    for (const { sessions, ...token } of batch.map(({ document }) => document)) {
      if (!sessions) continue;
      await entities.put(
        sessions.map(({ hash, expiresAtMs }) => sessionEntity(hash, { tokenId: token.id, expiresAtMs })),
      );
      await entities.put([tokenEntity(token)]);
    }
  },
);

/** What a provider says of someone who signs in. */
export interface Account {
  /** In lower case. */
  email: string;
  name: string;
  /** The domain that manages the account, which may not be that of the address. */
  domain?: string;
  groups: string[];
  isAdmittedByIap?: boolean;
}

/** Someone who has signed in, as of the last time. People belong to the lab, and have roles in its projects. */
export interface Person extends Account {
  signedInAtMs: number;
}

const PEOPLE = new Kind<string, Person>('Person', (email) => [email]);

export function putPerson(entities: Entities, person: Person): Promise<void> {
  return entities.put([PEOPLE.entity(person.email, person)]);
}

export function getPerson(reader: EntityReader, email: string): Promise<Person | undefined> {
  return PEOPLE.get(reader, email);
}

export function allPeople(entities: Entities): Promise<Person[]> {
  return PEOPLE.all(entities);
}

/** Who has which role in a project. */
export interface Roles {
  grants: { who: string; role: ApiToken['role'] | 'none' }[];
  /** In `default`: there are other projects, so not all whom IAP admits are meant to see this one. */
  isIapClosed?: boolean;
}

const ROLES = new Kind<void, Roles>('Roles', () => ['all']);

export async function getRoles(reader: EntityReader): Promise<Roles> {
  return (await ROLES.get(reader, undefined)) ?? { grants: [] };
}

export function changeRoles(entities: Entities, change: (roles: Roles) => Roles): Promise<Roles> {
  return entities.transact(async (transaction) => {
    const roles = change(await getRoles(transaction));
    transaction.put([ROLES.entity(undefined, roles)]);
    return roles;
  });
}

const PAUSE_NOTICES = new Kind<Person, { messageId: string }>('PauseNotice', ({ email, signedInAtMs }) => [
  `${email} ${signedInAtMs}`,
]);

/** Says whether this message is the one that tells the person of the pause. The first to ask is, on every attempt. */
export async function claimPauseNotice(entities: Entities, person: Person, messageId: string): Promise<boolean> {
  const claimed = () => PAUSE_NOTICES.get(entities, person);
  if (!(await claimed())) await entities.insert(PAUSE_NOTICES.entity(person, { messageId }));
  return (await claimed())?.messageId === messageId;
}
