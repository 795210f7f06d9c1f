import { notificationsAcrossAbis } from '../../../shared/model/abis';
import { listNotificationParts } from '../../../shared/model/api/notifications';
import { buildOf, totalOf, type Notification } from '../../../shared/model/notification';
import { linesOf } from '../../../shared/model/notification-lines';
import type { ProductScope } from '../../../shared/model/product';
import { callAll } from '../../lib/api';
import { formatCount, formatTime } from '../../lib/format';
import { detailOf } from './entry';

/** A row for each thing that was told, also past the first 100 of a notification. */
export async function csvOf(notifications: Notification[], scope: ProductScope) {
  const whole: Notification[][] = [];
  for (const each of notifications) {
    const isCut = linesOf(each).length < totalOf(each);
    whole.push(isCut ? await callAll(listNotificationParts, { params: each, query: scope }) : [each]);
  }
  const rows = notificationsAcrossAbis(whole.flat()).flatMap((each) => {
    const about = [each.createdAt, each.module, buildOf(each)];
    const lines = linesOf(each, formatTime).map((line) => [...about, line.label, line.name, detailOf(line)]);
    const lacking = totalOf(each) - lines.length;
    const note = [
      ...about,
      'Not listed',
      `${formatCount(lacking)} more`,
      'They were counted, but their names were not kept',
    ];
    return lacking > 0 ? [...lines, note] : lines;
  });
  return [['Time', 'Module', 'Build', 'Event', 'Subject', 'Details'], ...rows];
}
