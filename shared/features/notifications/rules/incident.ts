import type { Notification } from '../../../model/notification';
import { variantName } from '../../../model/notification-lines';

/** Faults of the lab, and silences, strike many modules at once. Those with the same key are told in one line. */
export function incidentKey(notification: Notification): string | undefined {
  if (notification.kind === 'quiet') return JSON.stringify([variantName(notification.variant)]);
  if (notification.kind !== 'lab-fault') return undefined;
  if (notification.serial) return JSON.stringify(notification.serial);
  return JSON.stringify([variantName(notification.variant), notification.host, notification.build?.key]);
}
