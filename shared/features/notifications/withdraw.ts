// Until a batch of messages takes it, a notification can be corrected or taken back. After that, see `unlist.ts`.
import type { Notification } from '../../model/notification';
import type { Entities, EntityReader, Transaction } from '../../platform/entities';
import { whatRemains, type Withdrawal } from './rules/withdrawal';
import {
  getNotifications,
  notificationEntity,
  notificationKey,
  shortDigestOf,
  type StoredNotification,
} from './store/notification';
import { listWaiting, outboxKey } from './store/outbox';
import { allWebhooks } from './store/webhook';

/**
 * The one way to take back a notification, or a part of it. Answers with the IDs of those that were still unsent; the
 * others stay as they went out. A transaction does not see its own writes, so give it all its withdrawals in one call.
 */
export async function withdrawUnsent(
  transaction: Transaction,
  module: string,
  withdrawals: readonly Withdrawal[],
): Promise<string[]> {
  const ids = withdrawals.map(({ id }) => id);
  const unsent = await getUnsent(transaction, module, ids);
  for (const stored of unsent) {
    const { id } = stored.notification;
    let notification: Notification | undefined = stored.notification;
    for (const withdrawal of withdrawals)
      if (notification && withdrawal.id === id) notification = whatRemains(notification, withdrawal);
    if (!notification)
      transaction.delete([notificationKey({ module, id }), outboxKey({ type: 'waiting', module, id })]);
    else if (notification !== stored.notification)
      transaction.put([notificationEntity({ ...stored, notification, withdrawn: withdrawnFrom(stored, withdrawals) })]);
  }
  return unsent.map(({ notification }) => notification.id);
}

function withdrawnFrom({ notification, whole, withdrawn }: StoredNotification, withdrawals: readonly Withdrawal[]) {
  if (!whole?.broken?.length) return undefined;
  const own = withdrawals.filter((each) => each.part === 'broken').filter(({ id }) => id === notification.id);
  return {
    digests: [...(withdrawn?.digests ?? []), ...own.flatMap(({ names }) => names.map(shortDigestOf))],
    blocks: [...(withdrawn?.blocks ?? []), ...own.flatMap(({ blocks = [] }) => blocks)],
  };
}

/** Those of the IDs that can still be withdrawn. */
export async function findUnsent(reader: EntityReader, module: string, ids: readonly string[]): Promise<string[]> {
  return (await getUnsent(reader, module, ids)).map(({ notification }) => notification.id);
}

/** Those of the IDs that wait to go out by mail or to a webhook. Without either, being listed is all their telling. */
export async function findOutgoing(entities: Entities, module: string, ids: readonly string[]): Promise<string[]> {
  const unsent = await getUnsent(entities, module, ids);
  const hasWebhooks = unsent.some(({ mailable }) => !mailable) && (await allWebhooks(entities)).length > 0;
  return unsent.flatMap(({ notification, mailable }) => (mailable || hasWebhooks ? notification.id : []));
}

/** The IDs of a module's unsent notifications about a build, which is given as its runs' `buildKey` index. */
export async function listUnsent(entities: Entities, module: string, build: string): Promise<string[]> {
  return (await listWaiting(entities, build)).filter((waiting) => waiting.module === module).map(({ id }) => id);
}

async function getUnsent(reader: EntityReader, module: string, ids: readonly string[]): Promise<StoredNotification[]> {
  const refs = [...new Set(ids)].map((id) => ({ module, id }));
  return (await getNotifications(reader, refs)).filter(({ batch }) => !batch);
}
