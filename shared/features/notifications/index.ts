export { tryMail } from './delivery/mail-check';
export { favoriteRoutes } from './routes/favorites';
export { notificationRoutes } from './routes/notifications';
export { deliverNotifications } from './step';
export {
  notificationId,
  getNotifications,
  putNotifications,
  notificationEntity,
  type StoredNotification,
} from './store/notification';
export { listWaiting, type NotificationRef, listDue, waitingKey } from './store/outbox';
export { listFavorites, putFavorite } from './store/user-favorite';
export {
  findUnsent,
  listUnsent,
  withdrawUnsent,
  withdrawCases,
  withdrawNotification,
  type WithdrawnCases as Withdrawal,
} from './withdraw';
