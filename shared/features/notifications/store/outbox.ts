import type { Page, PageQuery } from '../../../model/api/endpoint';
import type { Delivery } from '../../../model/api/notifications';
import type { Entities, Entity, EntityReader, Key } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { digestOf, invertedTime } from '../../../storage/keys';
import { pageByOrder } from '../../../storage/page-by-order';
import { allDocuments } from '../../../storage/paging';
import { testKey } from '../../runs';

/** All that delivery has yet to do is of this one kind, so that a single query finds whatever is due. */
const KIND = 'Outbox';
const DUE_PER_QUERY = 500;

export interface NotificationRef {
  module: string;
  id: string;
}

/** A notification that is in no message yet. It lies in its module's group, and is stored with the notification. */
export interface Waiting extends NotificationRef {
  type: 'waiting';
  /** The value of `buildKey` on the runs of its build; empty when it is about none. */
  build: string;
  /** Milliseconds since the epoch, as is every time here that is a number. */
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
export interface Message<Payload = unknown> extends Delivery {
  type: 'message';
  /** Where its channel sends it. */
  address: string;
  /** Only while it is pending. */
  payload?: Payload;
  /** Marks the attempt in progress. */
  lease?: string;
  /** The next attempt or, once it is no longer pending, its deletion. */
  dueAt: number;
}

export type OutboxEntry = Waiting | Watch | Message;

export function waitingKey({ module, id }: NotificationRef): Key {
  return [...testKey(module), KIND, id];
}

export function watchKey(build: string): Key {
  return [KIND, `watch-${build}`];
}

export function messageKey(id: string): Key {
  return [KIND, id];
}

function entityOf<Entry extends OutboxEntry>(key: Key, entry: Entry, indexed: Entity['indexed'] = {}): Entity<Entry> {
  return {
    key,
    indexed: { ...indexed, due: `${new Date(entry.dueAt).toISOString()}-${digestOf(key)}` },
    document: entry,
  };
}

export function waitingEntity(waiting: Waiting): Entity<Waiting> {
  return entityOf(waitingKey(waiting), waiting, waiting.taken ? {} : { build: waiting.build });
}

export function watchEntity(watch: Watch): Entity<Watch> {
  return entityOf(watchKey(watch.build), watch);
}

export function messageEntity(message: Message): Entity<Message> {
  const order = `${invertedTime(Date.parse(message.createdAt) * 1000)}-${message.id}`;
  return entityOf(messageKey(message.id), message, { order });
}

/** Everything that is due at `now` or before. */
export async function listDue(entities: EntityStore, now: number): Promise<OutboxEntry[]> {
  const query = { kind: KIND, orderBy: 'due', before: new Date(now + 1).toISOString(), limit: DUE_PER_QUERY };
  const due: OutboxEntry[] = [];
  for (let after: string | undefined; ;) {
    const rows = await entities.querySorted<OutboxEntry>({ ...query, after });
    due.push(...rows.map(({ document }) => document!));
    if (rows.length < DUE_PER_QUERY) return due;
    after = String(rows.at(-1)!.indexed!.due);
  }
}

/** Those that no batch has taken. */
export async function listWaiting(entities: Entities, build: string): Promise<Waiting[]> {
  const found = await allDocuments<Waiting>(entities, { kind: KIND, equal: { build } });
  return (await refreshWaiting(entities, found)).filter(({ taken }) => !taken);
}

/** As they are now: on a legacy database a query may show one that has since been taken or deleted. */
export async function refreshWaiting(reader: EntityReader, waiting: readonly Waiting[]): Promise<Waiting[]> {
  if (waiting.length === 0) return [];
  return (await reader.get<Waiting>(waiting.map(waitingKey))).flatMap((entity) => entity?.document ?? []);
}

export async function getEntry<Entry extends OutboxEntry>(reader: EntityReader, key: Key): Promise<Entry | undefined> {
  const [entity] = await reader.get<Entry>([key]);
  return entity?.document;
}

/** Newest first. */
export function listDeliveries(entities: EntityStore, page: PageQuery): Promise<Page<Delivery>> {
  const describe = ({ type, address, payload, lease, dueAt, ...delivery }: Message): Delivery => delivery;
  return pageByOrder(entities, { kind: KIND }, page, describe);
}
