import type { Notification } from '../../../model/notification';
import { variantKey, type Variant } from '../../../model/run';

/** What turned out to be untrue of the notification with this ID. */
export type Withdrawal = { id: string } & (
  | { part: 'all' }
  /**
   * `count` of its broken cases. A notification lists only its first cases, and `names` has at least those.
   * If it lacks any, `blocks` has them all.
   */
  | { part: 'broken'; names: string[]; count: number; blocks?: string[] }
  /** Its fixes and failure rates on a variant, whose runs of that build were all deleted. */
  | { part: 'variant'; variant: Variant }
);

/** Undefined when nothing is left to tell, and the same object when the withdrawal does not concern it. */
export function whatRemains(notification: Notification, withdrawal: Withdrawal): Notification | undefined {
  if (withdrawal.part === 'all') return undefined;
  if (withdrawal.part === 'broken') {
    const broken = notification.broken.filter((item) => !withdrawal.names.includes(item.case));
    const brokenTotal = Math.max(notification.brokenTotal - withdrawal.count, broken.length);
    return unlessEmpty({ ...notification, broken, brokenTotal });
  }
  const isGone = (item: Variant) => variantKey(item) === variantKey(withdrawal.variant);
  if (notification.kind === 'failure-rate') return notification.rises.every(isGone) ? undefined : notification;
  if (!notification.fixed.some(isGone)) return notification;
  const fixed = notification.fixed.filter((item) => !isGone(item));
  const fixedTotal = fixed.length > 0 ? notification.fixedTotal - notification.fixed.length + fixed.length : 0;
  return unlessEmpty({ ...notification, fixed, fixedTotal });
}

function unlessEmpty(notification: Notification): Notification | undefined {
  return notification.brokenTotal + notification.fixedTotal > 0 ? notification : undefined;
}

/** What was deleted from under a notification. */
export interface Deleted {
  runIds: string[];
  /** The variants that have no run of its build left. */
  variants: Variant[];
}

/** What lists still show of it. As `whatRemains`, it answers the same object if nothing of it was deleted. */
export function withoutDeleted(notification: Notification, { runIds, variants }: Deleted): Notification | undefined {
  const { id, broken, brokenTotal } = notification;
  if ('runId' in notification && runIds.includes(notification.runId ?? '')) return undefined;
  const names = broken.filter(({ runId = '' }) => runIds.includes(runId)).map((item) => item.case);
  // The cases that are only counted go with the last that is listed.
  const count = names.length === broken.length ? brokenTotal : names.length;
  const withdrawals = variants.map((variant): Withdrawal => ({ id, part: 'variant', variant }));
  if (names.length > 0) withdrawals.push({ id, part: 'broken', names, count });
  return withdrawals.reduce<Notification | undefined>((rest, each) => rest && whatRemains(rest, each), notification);
}
