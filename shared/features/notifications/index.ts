export { tryMail } from './delivery/mail-check';
export { muteFavorites } from './mute';
export { notificationRoutes } from './routes';
export { deliverNotifications } from './step';
export { notificationId, putNotifications } from './store/notification';
export { expireNotifications, readBacklog } from './upkeep';
export { findUnsent, listUnsent, withdrawUnsent } from './withdraw';
export { postToWebhook } from './channels/webhook';
export { allFavorites, keepFavoritesByAddress } from './store/favorite';
