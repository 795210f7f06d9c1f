// All that delivery has yet to do is of one kind, so that a single query finds whatever is due.
// Every time here that is a number is in milliseconds since the epoch.
import type { Page, PageQuery } from '../../../model/api/endpoint';
import type { Entities, Entity, EntityReader, Key } from '../../../platform/entities';
import { invertedTime } from '../../../storage/keys';
import { Kind } from '../../../storage/kind';
import { testKey } from '../../runs';

export interface NotificationRef {
  module: string;
  id: string;
}

/** A notification that is in no message yet. It lies in its module's group, and is stored with the notification. */
export interface Waiting extends NotificationRef {
  type: 'waiting';
  /** The value of `buildKey` on the runs of its build; empty when it is about none. */
  build: string;
  createdAt: number;
  dueAt: number;
  /** A batch has taken it, so it comes due only if that batch was cut short. */
  taken?: boolean;
}

/** A build whose notifications wait for it to go quiet. */
export interface Watch {
  type: 'watch';
  build: string;
  runCount: number;
  changedAt: number;
  /** When its oldest notification was made. */
  since: number;
  dueAt: number;
}

/** What one recipient is sent. It is kept a while after that, so that a batch that is repeated finds it. */
export interface OutgoingMessage<Payload = unknown> {
  type: 'message';
  id: string;
  channel: string;
  /** Where its channel sends it. */
  address: string;
  recipient: string;
  subject: string;
  /** Absent when it cannot be sent again. */
  payload?: Payload;
  status: 'pending' | 'sent' | 'failed' | 'dropped';
  attempts: number;
  error?: string;
  /** The first time of each different error. They stay when a later attempt succeeds. */
  failures?: { at: string; error: string }[];
  /** Identifies the attempt in progress. */
  lease?: string;
  createdAt: string;
  /** The next attempt or, once it is no longer pending, its deletion. */
  dueAt: number;
}

/** See `timers.ts`. */
export interface Timer {
  type: 'timer';
  name: 'daily' | 'weekly';
  /** The lab's day on which it is next due. */
  day: string;
  dueAt: number;
}

type Entry = Waiting | Watch | OutgoingMessage | Timer;
type EntryId =
  | Pick<Waiting, 'type' | 'module' | 'id'>
  | Pick<Watch, 'type' | 'build'>
  | Pick<OutgoingMessage, 'type' | 'id'>
  | Pick<Timer, 'type' | 'name'>;
type EntryOf<Id extends EntryId> = Extract<Entry, { type: Id['type'] }>;

const OUTBOX = new Kind<EntryId, Entry, { build?: string; order?: string }>('Outbox', (entry) => {
  if (entry.type === 'waiting') return [...testKey(entry.module), entry.id];
  if (entry.type === 'timer') return [`timer-${entry.name}`];
  return [entry.type === 'watch' ? `watch-${entry.build}` : entry.id];
});

export function outboxKey(id: EntryId): Key {
  return OUTBOX.key(id);
}

export function outboxEntity(entry: Entry): Entity {
  const build = entry.type === 'waiting' && !entry.taken ? entry.build : undefined;
  const order = entry.type === 'message' ? newestFirst(entry) : undefined;
  return OUTBOX.entity(entry, entry, { build, order }, entry.dueAt);
}

export function newestFirst({ createdAt, id }: { createdAt: string; id: string }): string {
  return `${invertedTime(Date.parse(createdAt) * 1000)}-${id}`;
}

export function getEntry<Id extends EntryId>(reader: EntityReader, id: Id): Promise<EntryOf<Id> | undefined> {
  return OUTBOX.get(reader, id) as Promise<EntryOf<Id> | undefined>;
}

export async function listDue(entities: Entities, nowMs: number): Promise<Entry[]> {
  return (await OUTBOX.listDue(entities, nowMs)).map(({ document }) => document);
}

/** Those that no batch has taken. */
export async function listWaiting(entities: Entities, build: string): Promise<Waiting[]> {
  const found = (await OUTBOX.all(entities, { equal: { build } })) as Waiting[];
  return (await getWaiting(entities, found)).filter(({ taken }) => !taken);
}

/** Those that still wait, as they are now. On a legacy database a query may show one that has since gone. */
export async function getWaiting(reader: EntityReader, refs: readonly NotificationRef[]): Promise<Waiting[]> {
  const ids = refs.map(({ module, id }) => ({ type: 'waiting', module, id }) as const);
  return (await OUTBOX.getEach(reader, ids)).filter((entry) => entry?.type === 'waiting');
}

/** Newest first. */
export function listMessages(entities: Entities, page: PageQuery): Promise<Page<OutgoingMessage>> {
  return OUTBOX.pageSorted(entities, { orderBy: 'order' }, page, (message) => message as OutgoingMessage);
}
