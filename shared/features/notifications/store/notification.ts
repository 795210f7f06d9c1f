import type { Page, PageQuery } from '../../../model/api/endpoint';
import { fromDraft, type Notification, type NotificationDraft } from '../../../model/notification';
import type { Entity, EntityReader, Key, Transaction } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { digestOf, invertedTime } from '../../../storage/keys';
import { pageByOrder } from '../../../storage/page-by-order';
import type { Services } from '../../../storage/services';
import { testKey } from '../../runs';
import { waitingEntity, type NotificationRef } from './outbox';

const KIND = 'Notification';

export interface StoredNotification {
  notification: Notification;
  /** Mail was set up when it was made. Setting it up later sends nobody the past. */
  mailable: boolean;
  /** The batch of messages that took it, after which it never changes. */
  batch?: string;
}

export function notificationId({
  kind,
  module,
  identity,
}: Pick<NotificationDraft, 'kind' | 'module' | 'identity'>): string {
  return digestOf(kind, module, identity);
}

export function notificationKey({ module, id }: NotificationRef): Key {
  return [...testKey(module), KIND, id];
}

type NotificationFilter = Partial<Pick<Notification, 'module' | 'kind'>>;

/** The indexed property that lists a filter's notifications, and what their values of it start with. */
function indexOf({ module, kind }: NotificationFilter): { orderBy: string; prefix: string } {
  if (!module) return kind ? { orderBy: 'kindOrder', prefix: `${digestOf(kind)}-` } : { orderBy: 'order', prefix: '' };
  if (!kind) return { orderBy: 'moduleOrder', prefix: `${digestOf(module)}-` };
  return { orderBy: 'moduleKindOrder', prefix: `${digestOf(module, kind)}-` };
}

export function notificationEntity(stored: StoredNotification): Entity<StoredNotification> {
  const { module, kind, id, createdAt } = stored.notification;
  const order = `${invertedTime(Date.parse(createdAt) * 1000)}-${id}`;
  return {
    key: notificationKey({ module, id }),
    indexed: Object.fromEntries(
      [{}, { module }, { kind }, { module, kind }].map(indexOf).map(({ orderBy, prefix }) => [orderBy, prefix + order]),
    ),
    document: stored,
  };
}

export async function getNotifications(
  reader: EntityReader,
  refs: readonly NotificationRef[],
): Promise<(StoredNotification | undefined)[]> {
  if (refs.length === 0) return [];
  return (await reader.get<StoredNotification>(refs.map(notificationKey))).map((entity) => entity?.document);
}

/**
 * Stores and queues the drafts that are not stored yet. Each is two entities in its module's own group, of a few KB as
 * a rule and about 300 KB at most.
 */
export async function putNotifications(
  { now, settings }: Pick<Services, 'now' | 'settings'>,
  transaction: Transaction,
  drafts: readonly NotificationDraft[],
): Promise<void> {
  const createdAt = now();
  const notifications = drafts.map((draft) => fromDraft(draft, notificationId(draft), createdAt));
  const stored = await getNotifications(transaction, notifications);
  for (const notification of notifications.filter((_, index) => !stored[index])) {
    const { module, id } = notification;
    const build = notification.build ? digestOf(notification.build.key) : '';
    transaction.put([
      notificationEntity({ notification, mailable: settings.VTS_SMTP_URL !== undefined }),
      waitingEntity({ type: 'waiting', module, id, build, createdAt, dueAt: createdAt }),
    ]);
  }
}

/** Newest first. */
export function listNotifications(
  entities: EntityStore,
  { module, kind, ...page }: PageQuery & NotificationFilter,
): Promise<Page<Notification>> {
  const index = { kind: KIND, ...indexOf({ module, kind }) };
  return pageByOrder(entities, index, page, ({ notification }: StoredNotification) => notification);
}
