import { randomUUID } from 'node:crypto';
import pMap from 'p-map';
import { messageOf } from '../../../model/errors';
import { groupBy } from '../../../model/lists';
import { shortened } from '../../../model/notification';
import type { Services } from '../../../storage/services';
import { CHANNELS } from '../channels';
import { Outage, type Channel } from '../channels/channel';
import { retryDelayMs } from '../rules/timing';
import { getEntry, outboxEntity, outboxKey, type OutgoingMessage } from '../store/outbox';

const MINUTE_MS = 60_000;
const LEASE_MS = 2 * MINUTE_MS;
const KEEP_MS = 7 * 24 * 60 * MINUTE_MS;
/** Mail servers limit the connections of one client. */
const CONNECTIONS_TO_ONE_SERVER = 4;
const MAX_ERROR_LENGTH = 500;
const MAX_FAILURES = 10;

/** Sends the messages that are due, to every server at once, and deletes the old ones. Answers with how many went. */
export async function sendMessages(services: Services, due: OutgoingMessage[], deadline: number): Promise<number> {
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
  if (old.length > 0) await services.entities.delete(old.map(outboxKey));
  return counts.reduce((sum, count) => sum + count, 0);
}

/** An outage or a pause leaves the rest for a later job, so a server that hangs costs this one a single timeout. */
async function sendToServer(services: Services, channel: Channel, messages: OutgoingMessage[], deadline: number) {
  let sent = 0;
  let isDown = false;
  const attempt = async ({ id, address }: OutgoingMessage) => {
    if (!isDown && (await channel.isPaused?.(services, address))) isDown = true;
    const message = !isDown && services.now() <= deadline && (await claim(services, id));
    if (!message) return;
    const outcome = await channel.send(services, message).catch((error: unknown) => ({ error }));
    if (typeof outcome === 'object') {
      isDown ||= outcome.error instanceof Outage;
      return noteFailure(services, message, outcome.error);
    }
    if (outcome === 'sent') sent++;
    const done = outboxEntity(finished({ ...message, error: undefined }, outcome, services.now()));
    await services.entities.put([done]);
  };
  await pMap(messages, attempt, {
    concurrency: channel.hasOneServer ? CONNECTIONS_TO_ONE_SERVER : 1,
    stopOnError: false,
  });
  return sent;
}

/** Puts the message off by the length of the lease, so it comes due again if this sender dies. */
function claim(services: Services, id: string): Promise<OutgoingMessage | undefined> {
  const lease = randomUUID();
  return services.entities.transact(async (transaction) => {
    const message = await getEntry(transaction, { type: 'message', id });
    if (message?.lease === lease) return message;
    if (message?.status !== 'pending' || message.dueAt > services.now()) return undefined;
    const claimed = { ...message, lease, attempts: message.attempts + 1, dueAt: services.now() + LEASE_MS };
    transaction.put([outboxEntity(claimed)]);
    return claimed;
  });
}

async function noteFailure(services: Services, message: OutgoingMessage, cause: unknown): Promise<void> {
  const { id, channel, recipient, attempts } = message;
  const now = services.now();
  const failed = withFailure(message, cause, now);
  const { error } = failed;
  const delayMs = retryDelayMs(attempts, now - Date.parse(message.createdAt));
  const givesUp = delayMs === undefined;
  const next = givesUp ? finished(failed, 'failed', now) : { ...failed, lease: undefined, dueAt: now + delayMs };
  services.log[givesUp ? 'error' : 'warn']({ id, channel, recipient, attempts, error }, 'message not delivered');
  await services.entities.transact(async (transaction) => {
    const stored = await getEntry(transaction, { type: 'message', id });
    if (stored?.lease === message.lease) transaction.put([outboxEntity(next)]);
  });
}

export function withFailure(message: OutgoingMessage, cause: unknown, now: number): OutgoingMessage {
  const { failures = [] } = message;
  const error = shortened(messageOf(cause), MAX_ERROR_LENGTH);
  const isNew = failures.length < MAX_FAILURES && !failures.some((earlier) => earlier.error === error);
  return { ...message, error, failures: isNew ? [...failures, { at: new Date(now).toISOString(), error }] : failures };
}

export function finished(message: OutgoingMessage, status: OutgoingMessage['status'], now: number): OutgoingMessage {
  // Mail that arrived is not kept to be sent again: each subscriber has a copy of up to 90 KB.
  const payload = status === 'sent' && message.channel === 'mail' ? undefined : message.payload;
  return { ...message, payload, lease: undefined, status, dueAt: now + KEEP_MS };
}
