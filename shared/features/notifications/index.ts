export { muteFavorites } from './mute';
export { notificationRoutes } from './routes';
export { notificationId } from './rules';
export { deliverNotifications } from './step';
export { putNotifications } from './store/notification';
export { expireNotifications, readBacklog } from './upkeep';
export { findUnsent, listUnsent, withdrawUnsent } from './withdraw';
