export { notificationId } from './id';
export type { Withdrawal } from './withdrawal';
