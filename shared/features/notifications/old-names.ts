// For callers that are being converted to `withdrawUnsent` and `expireNotifications`.
import type { Route } from '../../http/route';
import type { Transaction } from '../../platform/entities';
import { outboxKey, type NotificationRef } from './store/outbox';
import { withdrawUnsent } from './withdraw';

export { getNotifications, notificationEntity, type StoredNotification } from './store/notification';
export { listWaiting, type NotificationRef } from './store/outbox';
export type Withdrawal = { names: string[]; count: number };
export const waitingKey = ({ module, id }: NotificationRef) => outboxKey({ type: 'waiting', module, id });
export const withdrawCases = (transaction: Transaction, { module, id }: NotificationRef, cases: Withdrawal) =>
  withdrawUnsent(transaction, module, [{ id, part: 'broken', ...cases }]);
export const withdrawNotification = (transaction: Transaction, { module, id }: NotificationRef) =>
  withdrawUnsent(transaction, module, [{ id, part: 'all' }]);
export const favoriteRoutes: Route[] = [];
