import type { Page, PageQuery } from '../../../model/api/endpoint';
import { fromDraft, type Notification, type NotificationDraft } from '../../../model/notification';
import { isInScope, type ProductScope } from '../../../model/product';
import type { Entities, Entity, EntityReader, Key, Transaction } from '../../../platform/entities';
import { digestOf, invertedTime } from '../../../storage/keys';
import { Kind } from '../../../storage/kind';
import { toPage } from '../../../storage/paging';
import type { Pinned } from '../../../storage/pinned';
import type { Services } from '../../../storage/services';
import { testKey } from '../../runs';
import { withoutDeleted, type Deleted } from '../rules/withdrawal';
import { partAbout } from '../rules/products';
import { newestFirst, outboxEntity, type NotificationRef } from './outbox';

type StoredFields =
  | ('id' | 'kind' | 'module' | 'createdAt' | 'build.name' | 'build.key')
  | `${'broken' | 'fixed' | 'rises' | 'changes'}Total`
  | `${'broken' | 'fixed' | 'rises' | 'changes' | 'variant'}.${'branch' | 'target' | 'abi'}`
  | `broken.${'case' | 'firstFailedBuild' | 'lastPassedBuild' | 'reason' | 'runId'}`
  | `verdict.${'product' | 'build' | 'ready' | 'summary'}`
  | `fixed.${'case' | 'fixedBuild'}`
  | `rises.${'case' | 'before' | 'after' | 'sinceBuild'}`
  | `changes.${'point' | 'series' | 'build' | 'direction' | 'percent' | 'before' | 'after' | 'unit'}`
  | (
      'reason' | 'caseCount' | 'host' | 'runId' | 'lastRunAt' | 'usualGapMs' | 'day' | 'before' | 'after' | 'sinceBuild'
    );

export interface StoredNotification {
  /** Exactly as the API and JSON webhooks publish it, so what is internal goes beside it. */
  notification: Pinned<Notification, StoredFields>;
  /** Mail was set up when it was made. Setting it up later sends nobody the past. */
  mailable: boolean;
  /** The batch of messages that took it, after which it never changes. */
  batch?: string;
  /** Lists leave out what it says of these. Delivery does not, since a batch that is repeated must send the same. */
  deleted?: Deleted;
}

/** Undefined if all that it tells of has been deleted. */
export function listedPartOf({ notification, deleted }: StoredNotification): Notification | undefined {
  return deleted ? withoutDeleted(notification, deleted) : notification;
}

type Indexes = Record<'order' | 'kindOrder' | 'moduleOrder' | 'moduleKindOrder', string>;
type NotificationFilter = Partial<Pick<Notification, 'module' | 'kind'>>;

const NOTIFICATIONS = new Kind<NotificationRef, StoredNotification, Indexes>('Notification', ({ module, id }) => [
  ...testKey(module),
  id,
]);

/** For one product, a request looks through this many before it answers with a place to go on from. */
const MAX_SEARCHED = 1000;
const SEARCH_BATCH = 100;

/** The index that lists a filter's notifications, and what their values in it start with. */
function indexOf({ module, kind }: NotificationFilter): { orderBy: keyof Indexes; prefix: string } {
  if (!module) return kind ? { orderBy: 'kindOrder', prefix: `${digestOf(kind)}-` } : { orderBy: 'order', prefix: '' };
  if (!kind) return { orderBy: 'moduleOrder', prefix: `${digestOf(module)}-` };
  return { orderBy: 'moduleKindOrder', prefix: `${digestOf(module, kind)}-` };
}

/** The same for the same event, so a job that is repeated tells nothing twice. */
export function notificationId(draft: Pick<NotificationDraft, 'kind' | 'module' | 'identity'>): string {
  return digestOf(draft.kind, draft.module, draft.identity);
}

export function notificationKey(ref: NotificationRef): Key {
  return NOTIFICATIONS.key(ref);
}

export function notificationEntity(stored: StoredNotification): Entity {
  const { module, kind } = stored.notification;
  const order = newestFirst(stored.notification);
  // Expiry finds it through the index without a filter.
  const indexes = (listedPartOf(stored) ? [{}, { module }, { kind }, { module, kind }] : [{}]).map(indexOf);
  const values = Object.fromEntries(indexes.map(({ orderBy, prefix }) => [orderBy, prefix + order]));
  return NOTIFICATIONS.entity(stored.notification, stored, values as Indexes);
}

/** Those that exist. */
export async function getNotifications(reader: EntityReader, refs: readonly NotificationRef[]) {
  return (await NOTIFICATIONS.getEach(reader, refs)).filter((stored) => stored !== undefined);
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
  const stored = await NOTIFICATIONS.getEach(transaction, notifications);
  for (const notification of notifications.filter((_, index) => !stored[index])) {
    const { module, id } = notification;
    const build = notification.build ? digestOf(notification.build.key) : '';
    transaction.put([
      notificationEntity({ notification, mailable: settings.VTS_SMTP_URL !== undefined }),
      outboxEntity({ type: 'waiting', module, id, build, createdAt, dueAt: createdAt }),
    ]);
  }
}

/** Newest first. */
export async function listNotifications(
  entities: Entities,
  { module, kind, product, brand, limit, cursor }: PageQuery & NotificationFilter & ProductScope,
): Promise<Page<Notification>> {
  async function pageAt(page: PageQuery): Promise<Page<Notification>> {
    const found = await NOTIFICATIONS.pageSorted(
      entities,
      indexOf({ module, kind }),
      page,
      (each) => listedPartOf(each) ?? null,
    );
    return { ...found, items: found.items.filter((item) => item !== null) };
  }
  if (!product) return pageAt({ limit, cursor });
  const found: Notification[] = [];
  let nextCursor = cursor;
  for (let searched = 0; searched < MAX_SEARCHED; searched += SEARCH_BATCH) {
    const page = await pageAt({ limit: SEARCH_BATCH, cursor: nextCursor });
    found.push(
      ...page.items.flatMap((each) => partAbout(each, (variant) => isInScope({ product, brand }, variant)) ?? []),
    );
    nextCursor = page.nextCursor;
    if (!nextCursor || found.length >= limit) break;
  }
  return { nextCursor, ...toPage(found, limit, (each) => each, newestFirst) };
}

export async function* scanNotifications(entities: Entities, module: string): AsyncGenerator<StoredNotification> {
  for await (const { document } of NOTIFICATIONS.scan(entities, { ancestor: testKey(module) })) yield document;
}

/** Newest first, from `timeMs` back, or else from the last of the previous answer. */
export async function listOlder(entities: Entities, timeMs: number, last: Notification | undefined, limit: number) {
  const after = last ? newestFirst(last) : invertedTime(timeMs * 1000);
  const rows = await NOTIFICATIONS.sorted(entities, { orderBy: 'order', after }, limit);
  return rows.map(({ document }) => document.notification);
}
