import { randomUUID } from 'node:crypto';
import pMap from 'p-map';
import { messageOf } from '../../../model/errors';
import { groupBy } from '../../../model/lists';
import { shortened } from '../../../model/notification';
import type { Services } from '../../../storage/services';
import { CHANNELS } from '../channels';
import { Outage, type Channel } from '../channels/channel';
import { getEntry, messageEntity, messageKey, type Message } from '../store/outbox';

const MINUTE_MS = 60_000;
const LEASE_MS = 2 * MINUTE_MS;
const MAX_BACKOFF_MS = 30 * MINUTE_MS;
/** Outlasts a weekend. */
const GIVE_UP_MS = 3 * 24 * 60 * MINUTE_MS;
const KEEP_MS = 7 * 24 * 60 * MINUTE_MS;
/** Mail servers limit the connections of one client. */
const CONNECTIONS_TO_ONE_SERVER = 4;
const MAX_ERROR_LENGTH = 500;

/** Sends the messages that are due, to every server at once, and deletes the old ones. Answers with how many went. */
export async function sendMessages(services: Services, due: Message[], deadline: number): Promise<number> {
  const pending = due
    .filter(({ status }) => status === 'pending')
    .sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  const queues = CHANNELS.flatMap((channel) => {
    const own = pending.filter((message) => message.channel === channel.name);
    const byServer = groupBy(own, ({ address }) => (channel.hasOneServer ? '' : address));
    return [...byServer.values()].map((messages) => ({ channel, messages }));
  });
  const counts = await pMap(queues, ({ channel, messages }) => sendToServer(services, channel, messages, deadline), {
    stopOnError: false,
  });
  const old = due.filter(({ status }) => status !== 'pending');
  if (old.length > 0) await services.entities.delete(old.map(({ id }) => messageKey(id)));
  return counts.reduce((sum, count) => sum + count, 0);
}

/** An outage leaves the rest for the next job, so a server that hangs costs this one a single timeout. */
async function sendToServer(services: Services, channel: Channel, messages: Message[], deadline: number) {
  let sent = 0;
  let isDown = false;
  const attempt = async ({ id }: Message) => {
    const message = !isDown && services.now() <= deadline && (await claim(services, id));
    if (!message) return;
    const outcome = await channel.send(services, message).catch((error: unknown) => ({ error }));
    if (typeof outcome === 'object') {
      isDown ||= outcome.error instanceof Outage;
      return noteFailure(services, message, outcome.error);
    }
    if (outcome === 'sent') sent++;
    const done = messageEntity(finished({ ...message, error: undefined }, outcome, services.now()));
    await services.entities.put([done]);
  };
  await pMap(messages, attempt, {
    concurrency: channel.hasOneServer ? CONNECTIONS_TO_ONE_SERVER : 1,
    stopOnError: false,
  });
  return sent;
}

/** Puts the message off by the length of the lease, so it comes due again if this sender dies. */
function claim(services: Services, id: string): Promise<Message | undefined> {
  const lease = randomUUID();
  return services.entities.transact(async (transaction) => {
    const message = await getEntry<Message>(transaction, messageKey(id));
    if (message?.lease === lease) return message;
    if (message?.status !== 'pending' || message.dueAt > services.now()) return undefined;
    const claimed = { ...message, lease, attempts: message.attempts + 1, dueAt: services.now() + LEASE_MS };
    transaction.put([messageEntity(claimed)]);
    return claimed;
  });
}

async function noteFailure(services: Services, message: Message, cause: unknown): Promise<void> {
  const { id, channel, recipient, attempts } = message;
  const now = services.now();
  const error = shortened(messageOf(cause), MAX_ERROR_LENGTH);
  const givesUp = now - Date.parse(message.createdAt) > GIVE_UP_MS;
  const next = givesUp
    ? finished({ ...message, error }, 'failed', now)
    : { ...message, error, lease: undefined, dueAt: now + Math.min(MINUTE_MS * 2 ** (attempts - 1), MAX_BACKOFF_MS) };
  services.log[givesUp ? 'error' : 'warn']({ id, channel, recipient, attempts, error }, 'message not delivered');
  await services.entities.transact(async (transaction) => {
    const stored = await getEntry<Message>(transaction, messageKey(id));
    if (stored?.lease === message.lease) transaction.put([messageEntity(next)]);
  });
}

function finished({ payload, lease, ...message }: Message, status: Message['status'], now: number): Message {
  return { ...message, status, dueAt: now + KEEP_MS };
}
