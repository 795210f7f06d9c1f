export { favoriteRoutes } from './routes/favorites';
export { notificationRoutes } from './routes/notifications';
export { deliverNotifications } from './step';
export {
  notificationId,
  getNotifications,
  putNotifications,
  withdrawCases,
  withdrawNotification,
  type Withdrawal,
  notificationEntity,
  type StoredNotification,
} from './store/notification';
export { listWaiting, type NotificationRef, listDue, waitingKey } from './store/outbox';
export { listFavorites, putFavorite } from './store/user-favorite';
