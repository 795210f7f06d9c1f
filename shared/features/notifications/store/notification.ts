import type { Page, PageQuery } from '../../../model/api/endpoint';
import { maskPrivate } from '../../../model/masking';
import {
  buildOf,
  fromDraft,
  type Notification,
  type NotificationDraft,
  type WholeLists,
} from '../../../model/notification';
import { isInScope, type ProductScope } from '../../../model/product';
import type { Entities, Entity, EntityReader, Key, Transaction } from '../../../platform/entities';
import { digestOf, invertedTime } from '../../../storage/keys';
import { Kind } from '../../../storage/kind';
import { rewriteEach } from '../../../storage/migration';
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
  whole?: WholeLists;
  /** The broken cases in `whole` that were taken back: the `shortDigestOf` a few names, and the blocks of many. */
  withdrawn?: { digests: string[]; blocks: string[] };
}

export function shortDigestOf(name: string): string {
  return digestOf(name).slice(0, 16);
}

/** Undefined if all that it tells of has been deleted. */
export function listedPartOf({ notification, deleted }: StoredNotification): Notification | undefined {
  return deleted ? withoutDeleted(notification, deleted) : notification;
}

type Indexes = Record<'order' | 'kindOrder' | 'moduleOrder' | 'moduleKindOrder' | 'buildOrder', string>;
type NotificationFilter = Partial<Pick<Notification, 'module' | 'kind'>> & { build?: string };

const NOTIFICATIONS = new Kind<NotificationRef, StoredNotification, Indexes>('Notification', ({ module, id }) => [
  ...testKey(module),
  id,
]);

/** Under a filter that has no index, a request looks through this many before it answers with a place to go on from. */
const MAX_SEARCHED = 1000;
const SEARCH_BATCH = 100;

/** The index that lists a filter's notifications, and what their values in it start with. */
function indexOf({ module, kind, build }: NotificationFilter): { orderBy: keyof Indexes; prefix: string } {
  if (build && !module) return { orderBy: 'buildOrder', prefix: `${digestOf(build)}-` };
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
  const filters = [{ module }, { kind }, { module, kind }, { build: buildOf(stored.notification) }];
  const indexes = [{}, ...(listedPartOf(stored) ? filters : [])].map(indexOf);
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
  for (const [at, notification] of notifications.entries()) {
    if (stored[at]) continue;
    const { whole } = drafts[at]!;
    const { module, id } = notification;
    const build = notification.build ? digestOf(notification.build.key) : '';
    transaction.put([
      notificationEntity({ notification, mailable: settings.VTS_SMTP_URL !== undefined, whole }),
      outboxEntity({ type: 'waiting', module, id, build, createdAt, dueAt: createdAt }),
    ]);
  }
}

/** Newest first. */
export async function listNotifications(
  entities: Entities,
  { module, kind, build, product, brand, limit, cursor }: PageQuery & NotificationFilter & ProductScope,
): Promise<Page<Notification>> {
  async function pageAt(page: PageQuery): Promise<Page<Notification>> {
    const found = await NOTIFICATIONS.pageSorted(
      entities,
      indexOf({ module, kind, build }),
      page,
      (each) => listedPartOf(each) ?? null,
    );
    return { ...found, items: found.items.filter((item) => item !== null) };
  }
  if (!product && !(build && (module || kind))) return pageAt({ limit, cursor });
  const isAsked = (each: Notification) => (!build || buildOf(each) === build) && (!kind || each.kind === kind);
  const found: Notification[] = [];
  let nextCursor = cursor;
  for (let searched = 0; searched < MAX_SEARCHED; searched += SEARCH_BATCH) {
    const page = await pageAt({ limit: SEARCH_BATCH, cursor: nextCursor });
    found.push(
      ...page.items
        .filter(isAsked)
        .flatMap((each) => partAbout(each, (variant) => isInScope({ product, brand }, variant)) ?? []),
    );
    nextCursor = page.nextCursor;
    if (!nextCursor || found.length >= limit) break;
  }
  return { nextCursor, ...toPage(found, limit, (each) => each, newestFirst) };
}

/** Those of a kind that were made from `fromMs` until before `toMs`, newest first. */
export async function notificationsBetween(
  entities: Entities,
  { kind, fromMs, toMs, ...scope }: Pick<Notification, 'kind'> & ProductScope & Record<'fromMs' | 'toMs', number>,
): Promise<Notification[]> {
  const { orderBy, prefix } = indexOf({ kind });
  const [after, before] = [toMs, fromMs].map((ms) => `${prefix}${invertedTime(ms * 1000)}~`);
  const found: Notification[] = [];
  for await (const { document } of NOTIFICATIONS.scanSorted(entities, { orderBy, after, before })) {
    const listed = listedPartOf(document);
    const part = listed && scope.product ? partAbout(listed, (variant) => isInScope(scope, variant)) : listed;
    if (part) found.push(part);
  }
  return found;
}

function masked(notification: Notification): Notification {
  const broken = notification.broken.map((item) => ({ ...item, reason: item.reason && maskPrivate(item.reason) }));
  const fault = notification.kind === 'lab-fault' && { reason: maskPrivate(notification.reason) };
  return { ...notification, broken, ...fault };
}

/** Format 1 has no index by build, and copied failure text unmasked. */
export const rewriteNotifications = rewriteEach<StoredNotification>(
  'mask notifications, and index them by build',
  NOTIFICATIONS,
  ({ document }) => [notificationEntity({ ...document, notification: masked(document.notification) })],
);

export async function* scanNotifications(entities: Entities, module: string): AsyncGenerator<StoredNotification> {
  for await (const { document } of NOTIFICATIONS.scan(entities, { ancestor: testKey(module) })) yield document;
}

/** Newest first, from `timeMs` back, or else from the last of the previous answer. */
export async function listOlder(entities: Entities, timeMs: number, last: Notification | undefined, limit: number) {
  const after = last ? newestFirst(last) : invertedTime(timeMs * 1000);
  const rows = await NOTIFICATIONS.sorted(entities, { orderBy: 'order', after }, limit);
  return rows.map(({ document }) => document.notification);
}
