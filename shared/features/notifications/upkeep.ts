import type { Notification } from '../../model/notification';
import type { Services } from '../../storage/services';
import { listOlder, notificationKey } from './store/notification';
import { getWaiting, listDue } from './store/outbox';
import { pausedWebhookIds } from './store/webhook';

const EXPIRED_AT_ONCE = 200;
/** Longer than anything waits for its build to go quiet or for another attempt, and short of most sent messages. */
const BACKLOG_HORIZON_MS = 3 * 3600_000;

/** Deletes the notifications from before `timeMs`, but for those that have yet to go out. Answers with how many. */
export async function expireNotifications({ entities, now }: Services, timeMs: number, deadline: number) {
  let deleted = 0;
  for (let old: Notification[] = []; now() <= deadline;) {
    old = await listOlder(entities, timeMs, old.at(-1), EXPIRED_AT_ONCE);
    if (old.length === 0) break;
    const waiting = new Set((await getWaiting(entities, old)).map(({ id }) => id));
    await entities.delete(old.filter(({ id }) => !waiting.has(id)).map(notificationKey));
    deleted += old.length - waiting.size;
  }
  return deleted;
}

/** When each notification that is in no message yet was made, and each message that has yet to be sent and is not held. */
export async function readBacklog({ entities, now }: Services): Promise<{ waitingMs: number[]; unsentMs: number[] }> {
  const outbox = await listDue(entities, now() + BACKLOG_HORIZON_MS);
  const paused = await pausedWebhookIds(entities);
  return {
    waitingMs: outbox.flatMap((entry) => (entry.type === 'waiting' ? entry.createdAt : [])),
    unsentMs: outbox.flatMap((entry) =>
      entry.type === 'message' && entry.status === 'pending' && !paused.has(entry.address)
        ? Date.parse(entry.createdAt)
        : [],
    ),
  };
}
