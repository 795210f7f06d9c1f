// What administrators see of delivery, and can do about it.
import { randomUUID } from 'node:crypto';
import type { PageQuery } from '../../../model/api/endpoint';
import type { Delivery } from '../../../model/api/notifications';
import { NotFound, Problem } from '../../../model/errors';
import { groupBy } from '../../../model/lists';
import { digestOf } from '../../../storage/keys';
import type { Services } from '../../../storage/services';
import { CHANNELS } from '../channels';
import { MAX_WAIT_MS, sendTimeMs } from '../rules/timing';
import { titleOf } from '../rules/title';
import { getNotifications } from '../store/notification';
import { getEntry, listDue, listMessages, outboxEntity, type OutgoingMessage, type Waiting } from '../store/outbox';
import { pausedWebhookIds } from '../store/webhook';
import { NOTIFICATIONS_PER_BATCH } from './batch';
import { sendMessages } from './send';

const iso = (ms: number) => new Date(ms).toISOString();

function describeMessage(message: OutgoingMessage, paused: ReadonlySet<string>): Delivery {
  const { id, channel, recipient, subject, createdAt, attempts, error, failures = [] } = message;
  const status = message.status === 'pending' && paused.has(message.address) ? 'held' : message.status;
  const dueAt = status === 'pending' ? iso(message.dueAt) : undefined;
  const canResend = message.payload !== undefined && !paused.has(message.address);
  return { id, channel, recipient, subject, createdAt, status, attempts, error, failures, dueAt, canResend };
}

export async function listDeliveries(services: Services, query: PageQuery) {
  const [page, paused, waiting] = await Promise.all([
    listMessages(services.entities, query),
    pausedWebhookIds(services.entities),
    query.cursor ? [] : previewWaiting(services),
  ]);
  return { ...page, items: page.items.map((message) => describeMessage(message, paused)), waiting };
}

/** One for each build and recipient, as if the build went quiet with nothing more to tell. */
async function previewWaiting(services: Services): Promise<Delivery[]> {
  const { entities, settings } = services;
  const outbox = await listDue(entities, services.now() + MAX_WAIT_MS);
  const watches = new Map(outbox.filter((entry) => entry.type === 'watch').map((watch) => [watch.build, watch]));
  const waiting = outbox.filter((entry): entry is Waiting => entry.type === 'waiting' && !entry.taken);
  const previews: Delivery[] = [];
  for (const [build, own] of groupBy(waiting.slice(0, NOTIFICATIONS_PER_BATCH), (each) => each.build)) {
    const times = own.map(({ createdAt }) => createdAt);
    const [since, changedAt] = [Math.min(...times), Math.max(...times, watches.get(build)?.changedAt ?? 0)];
    const stored = await getNotifications(entities, own);
    for (const channel of CHANNELS) {
      for (const { address, name, notifications } of await channel.recipients(services, stored)) {
        if (notifications.length === 0) continue;
        previews.push({
          id: digestOf(build, channel.name, address),
          channel: channel.name,
          recipient: name,
          subject: titleOf(notifications),
          createdAt: iso(since),
          status: 'waiting',
          attempts: 0,
          failures: [],
          dueAt: iso(sendTimeMs(changedAt, since, settings.VTS_NOTIFY_QUIET_MINUTES)),
          canResend: false,
        });
      }
    }
  }
  return previews;
}

/** A message that is done with goes as a copy with a new ID, since receivers drop an ID that they have seen. */
export async function resendMessage(services: Services, id: string): Promise<Delivery> {
  const { entities } = services;
  const now = services.now();
  const copy = { id: randomUUID(), createdAt: iso(now), status: 'pending', attempts: 0 } as const;
  const due = await entities.transact(async (transaction) => {
    const message = await getEntry(transaction, { type: 'message', id });
    if (!message) throw new NotFound('message with the ID', id);
    if (message.payload === undefined) throw new Problem(409, 'The text of this message was not kept.');
    if (message.lease && message.dueAt > now) throw new Problem(409, 'This message is being sent.');
    const next = message.status === 'pending' ? message : { ...message, ...copy, error: undefined, failures: [] };
    transaction.put([outboxEntity({ ...next, dueAt: now })]);
    return next;
  });
  await sendMessages(services, [due], Infinity);
  return describeMessage((await getEntry(entities, due))!, await pausedWebhookIds(entities));
}
