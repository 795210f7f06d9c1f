// Takes back what has yet to go out about a build whose runs were deleted. Breakages, regressions and falls
// of coverage are taken back by their own reviews.
import type { Notification } from '../../../model/notification';
import { variantKey, type Variant } from '../../../model/run';
import type { Transaction } from '../../../platform/entities';
import type { Services } from '../../../storage/services';
import {
  getNotifications,
  listWaiting,
  notificationEntity,
  type NotificationRef,
  withdrawNotification,
} from '../../notifications';
import { buildFilter, type StoredRun, testKey, variantFilter } from '../../runs';

/** Safe to repeat. */
export async function withdrawNotices(services: Services, deleted: readonly StoredRun[]): Promise<void> {
  const { entities } = services;
  for (const run of deleted.filter(({ type }) => type === 'postsubmit')) {
    const waiting = (await listWaiting(entities, buildFilter(run))).filter(({ module }) => module === run.module);
    if (waiting.length === 0) continue;
    const equal = { buildKey: buildFilter(run), variant: variantFilter(run), type: run.type };
    const others = await entities.queryKeys({ kind: 'TestRun', ancestor: testKey(run.module), equal, limit: 1 });
    if (others.length > 0) continue;
    for (const ref of waiting) {
      await services.entities.transact((transaction) => withdraw(transaction, ref, run));
    }
  }
}

async function withdraw(transaction: Transaction, ref: NotificationRef, run: StoredRun) {
  const [stored] = await getNotifications(transaction, [ref]);
  if (!stored || stored.batch) return;
  const notification = whatRemains(stored.notification, run);
  if (!notification) await withdrawNotification(transaction, ref);
  else if (notification !== stored.notification) transaction.put([notificationEntity({ ...stored, notification })]);
}

function whatRemains(notification: Notification, run: StoredRun): Notification | undefined {
  const isOfRun = (variant: Variant) => variantKey(variant) === variantKey(run);
  if (notification.kind === 'failure-rate') return notification.rises.every(isOfRun) ? undefined : notification;
  if (!notification.fixed.some(isOfRun)) return notification;
  const fixed = notification.fixed.filter((each) => !isOfRun(each));
  const fixedTotal = fixed.length > 0 ? notification.fixedTotal - notification.fixed.length + fixed.length : 0;
  return fixedTotal + notification.brokenTotal > 0 ? { ...notification, fixed, fixedTotal } : undefined;
}
