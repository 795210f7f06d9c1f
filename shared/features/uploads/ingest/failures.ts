import { messageOf } from '../../../model/errors';
import type { Subscriber, UploadMessage } from '../../../platform/topic';
import type { Services } from '../../../storage/services';
import { recordEvent } from '../store/upload';

/** With the first, ten attempts. */
const MAX_RETRIES = 9;
const MAX_REASON_LENGTH = 2000;

export function reasonOf(error: unknown): string {
  return messageOf(error).slice(0, MAX_REASON_LENGTH);
}

/** Shows on a queued upload why its last attempt failed. Never throws, since the cause may be the store itself. */
export async function noteFailure(services: Services, { uploadId }: UploadMessage, err: unknown): Promise<void> {
  services.log.error({ uploadId, err }, 'ingest failed');
  await recordEvent(services, uploadId, { type: 'fail', error: reasonOf(err) }).catch((fault: unknown) =>
    services.log.error({ uploadId, err: fault }, 'could not record why ingest failed'),
  );
}

/**
 * Pub/Sub counts a push that a full service turns away as an attempt, so it is allowed very many, and those that do arrive
 * are counted here. Each is counted before it begins, since one that runs out of memory or time can record nothing. The
 * first push is nearly always the last, and is spared the write.
 */
export function withRetryLimit(services: Services, subscriber: Subscriber): Subscriber {
  return {
    ...subscriber,
    async deliver(message, isRepeat) {
      const life = isRepeat ? (await recordEvent(services, message.uploadId, { type: 'retry' }))?.life : undefined;
      const isExhausted = life?.status === 'queued' && life.retries! > MAX_RETRIES;
      await (isExhausted ? subscriber.deadLetter(message) : subscriber.deliver(message));
    },
  };
}

/** Handles a dead letter. The raw file stays, so nothing is lost. */
export async function setAside(services: Services, { uploadId }: UploadMessage): Promise<void> {
  const now = services.now();
  const life = (await recordEvent(services, uploadId, { type: 'dead-letter' }, now))?.life;
  if (life?.status !== 'set-aside' || Date.parse(life.finishedAt) !== now) return;
  services.log.error({ uploadId }, 'upload set aside');
  services.counters.add('uploadsSetAside');
  await services.counters.save();
}
