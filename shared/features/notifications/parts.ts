import type { Page } from '../../model/api/endpoint';
import { NotFound } from '../../model/errors';
import { briefly, LISTS, type Notification } from '../../model/notification';
import { isInScope, type ProductScope } from '../../model/product';
import type { EntityStore } from '../../storage/entity-store';
import { cursorOf, offsetOf } from '../../storage/paging';
import { partAbout } from './rules/products';
import { getNotifications, listedPartOf, shortDigestOf, type StoredNotification } from './store/notification';
import type { NotificationRef } from './store/outbox';
import { readItems } from './store/whole-list';

type PartsQuery = ProductScope & { cursor?: string };
type Item = Notification['broken'][number];
type Lists = Partial<Record<(typeof LISTS)[number], Item[]> & Record<`${(typeof LISTS)[number]}Total`, number>>;

/** All that a notification tells of, a part a page. Each part is the notification with a piece of one of its lists. */
export async function listParts(entities: EntityStore, ref: NotificationRef, { cursor, ...scope }: PartsQuery) {
  const [stored] = await getNotifications(entities, [ref]);
  const listed = stored && (listedPartOf(stored) as Lists | undefined);
  if (!stored || !listed) throw new NotFound('notification', ref.id);
  const pieces = LISTS.filter((list) => listed[`${list}Total`]).flatMap((list) => {
    const blocks = stored.whole?.[list] ?? [];
    return (blocks.length > 0 ? blocks : [undefined]).map((block) => ({ list, block }));
  });
  const at = offsetOf(cursor);
  const page: Page<Notification> = {
    items: [],
    nextCursor: at + 1 < pieces.length ? cursorOf(`${at + 1}`) : undefined,
  };
  if (!pieces[at]) return page;

  const { list, block } = pieces[at];
  const read = block ? await readItems<Item>(entities, [block]) : undefined;
  const items = read && list === 'broken' ? await notWithdrawn(entities, stored, read) : read;
  const own = { [list]: items ?? listed[list], [`${list}Total`]: items?.length ?? listed[`${list}Total`] };
  const notification = { ...stored.notification, broken: [], brokenTotal: 0, fixed: [], fixedTotal: 0, ...own };
  const part = listedPartOf({ ...stored, notification });
  const wanted = part && partAbout(part, (variant) => isInScope(scope, variant));
  return { ...page, items: wanted ? [wanted] : [] };
}

export async function wholeOf(entities: EntityStore, ref: NotificationRef, scope: ProductScope) {
  const parts: Notification[] = [];
  let cursor: string | undefined;
  do {
    const page = await listParts(entities, ref, { ...scope, cursor });
    parts.push(...page.items);
    cursor = page.nextCursor;
  } while (cursor);
  return parts;
}

async function notWithdrawn(entities: EntityStore, { withdrawn }: StoredNotification, items: Item[]) {
  const names = new Set(await readItems<string>(entities, withdrawn?.blocks ?? []));
  const digests = new Set(withdrawn?.digests);
  return items.filter((item) => !names.has(item.case) && !digests.has(shortDigestOf(item.case))).map(briefly);
}
