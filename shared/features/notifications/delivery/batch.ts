import { randomUUID } from 'node:crypto';
import pMap from 'p-map';
import { groupBy, inBatches } from '../../../model/lists';
import { digestOf } from '../../../storage/keys';
import { holdsLease, underLease, type Lease } from '../../../storage/lease';
import type { Services } from '../../../storage/services';
import { CHANNELS } from '../channels';
import type { Channel } from '../channels/channel';
import { titleOf } from '../rules/title';
import { getNotifications, notificationEntity, type StoredNotification } from '../store/notification';
import { getWaiting, listDue, outboxEntity, outboxKey, type Waiting } from '../store/outbox';
import { findQuietBuilds } from './quiet';

const LEASE_MS = 5 * 60_000;
/** Bounds the job's memory. Past it a person gets a second message. */
export const NOTIFICATIONS_PER_BATCH = 2000;
/** With the lease, the 25 groups of a legacy database; at their largest, within its 10 MiB. */
const TAKEN_PER_TRANSACTION = 24;
const CONCURRENCY = 4;

/**
 * Turns all the notifications whose builds are quiet into one message for each recipient. One job does so at a time,
 * since two would split a build between them.
 */
export async function batchNotifications(services: Services, deadline: number): Promise<void> {
  const { entities, now } = services;
  await underLease(services, 'batch-notifications', LEASE_MS, async (lease) => {
    const due = await listDue(entities, now());
    const waiting = await getWaiting(
      entities,
      due.filter((entry) => entry.type === 'waiting'),
    );
    const watched = due.filter((entry) => entry.type === 'watch').map(({ build }) => build);
    const quiet = await findQuietBuilds(
      services,
      watched,
      waiting.filter(({ taken }) => !taken),
      deadline,
    );
    for (const batch of inBatches([...quiet.values()].flat(), NOTIFICATIONS_PER_BATCH)) {
      if (now() > deadline) return;
      await queueBatch(services, lease, batch);
    }
    await entities.delete([...quiet.keys()].map((build) => outboxKey({ type: 'watch', build })));
    const cutShort = waiting.filter(({ taken }) => taken);
    if (cutShort.length > 0) await queueBatch(services, lease, cutShort);
  });
}

/** Safe to cut short anywhere: a notification keeps its first batch, and a message's ID comes from that. */
async function queueBatch(services: Services, lease: Lease, waiting: Waiting[]): Promise<void> {
  const batch = { id: randomUUID(), dueAt: services.now() + LEASE_MS };
  // In order of module, so that transactions that run together seldom share a group.
  const stretches = inBatches(
    waiting.toSorted((a, b) => a.module.localeCompare(b.module)),
    TAKEN_PER_TRANSACTION,
  );
  const taken = await pMap(stretches, (some) => take(services, lease, batch, some), { concurrency: CONCURRENCY });
  const work = [...groupBy(taken.flat(), (stored) => stored.batch!)].flatMap(([id, notifications]) =>
    CHANNELS.map((channel) => () => queueMessages(services, channel, id, notifications)),
  );
  await pMap(work, (queue) => queue(), { concurrency: CONCURRENCY, stopOnError: false });
  await services.entities.delete(waiting.map(outboxKey));
}

/** From here on they cannot be withdrawn. All of a batch share one `dueAt`, so it is resumed whole. */
function take(
  services: Services,
  lease: Lease,
  { id, dueAt }: { id: string; dueAt: number },
  waiting: Waiting[],
): Promise<StoredNotification[]> {
  return services.entities.transact(async (transaction) => {
    if (!(await holdsLease(transaction, lease))) throw new Error('Another job has taken over the notifications.');
    const found = await getNotifications(transaction, waiting);
    const taken = found.map((stored) => ({ ...stored, batch: stored.batch ?? id }));
    transaction.put(taken.map(notificationEntity));
    transaction.put(waiting.map((each) => outboxEntity(each.taken ? each : { ...each, taken: true, dueAt })));
    return taken;
  });
}

async function queueMessages(services: Services, channel: Channel, batchId: string, batch: StoredNotification[]) {
  const inOrder = batch.toSorted(
    ({ notification: a }, { notification: b }) => a.createdAt.localeCompare(b.createdAt) || a.id.localeCompare(b.id),
  );
  for (const recipient of await channel.recipients(services, inOrder)) {
    if (recipient.notifications.length === 0) continue;
    for (const [index, payload] of channel.compose(recipient, services.settings).entries()) {
      const now = services.now();
      const message = outboxEntity({
        type: 'message',
        id: digestOf(batchId, channel.name, recipient.address, index),
        channel: channel.name,
        address: recipient.address,
        recipient: recipient.name,
        subject: titleOf(recipient.notifications),
        payload,
        status: 'pending',
        attempts: 0,
        createdAt: new Date(now).toISOString(),
        dueAt: now,
      });
      await services.entities.insert(message);
    }
  }
}
