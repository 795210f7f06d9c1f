import { addDays, mondayOf } from '../../model/days';
import { groupBy } from '../../model/lists';
import { dayAt } from '../../model/schedule';
import type { Settings } from '../../model/settings';
import { digestOf } from '../../storage/keys';
import type { Step } from '../../storage/step';
import { queueMail, readSchedule } from '../notifications';
import { reportMail } from './mail';
import { makeReport } from './report';
import { allSubscriptions, type Subscription } from './store';

export function addressOf({ userId, email }: Subscription, settings: Settings): string | undefined {
  return (email ?? (userId === 'local' ? settings.VTS_LOCAL_EMAIL : undefined))?.toLowerCase();
}

/**
 * Queues last week's report for each subscriber. A mail's ID is that of its week and address, so jobs that overlap or
 * start again queue it once. It leaves nothing for a later job unless the deadline passes, and so answers 0.
 */
export const mailWeeklyReports: Step = async (services, deadline) => {
  const { entities, settings, now } = services;
  if (!settings.VTS_SMTP_URL) return 0;
  const [{ zone }, subscriptions] = await Promise.all([readSchedule(entities), allSubscriptions(entities)]);
  const from = addDays(mondayOf(dayAt(now(), zone)), -7);
  for (const readers of groupBy(subscriptions, ({ product, brand }) => JSON.stringify([product, brand])).values()) {
    if (now() > deadline) break;
    const { product, brand } = readers[0]!;
    const mail = reportMail(await makeReport(services, { from, product, brand }), settings);
    for (const address of readers.flatMap((reader) => addressOf(reader, settings) ?? [])) {
      // Mailboxes drop a repeated ID, and one person may read the reports of several projects.
      await queueMail(services, digestOf('weekly report', services.project?.id, from, address), address, mail);
    }
  }
  return 0;
};
