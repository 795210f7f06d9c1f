import { messageOf } from '../../../model/errors';
import type { Subscriber, UploadMessage } from '../../../platform/topic';
import type { Services } from '../../../storage/services';
import { changeUpload, nextRevival, type StoredUpload } from '../store/upload';

/** After this many further rounds, spread over a day or so, only a person or a new upload of the file tries again. */
const MAX_REVIVALS = 4;
/** With the first, ten attempts. */
const MAX_RETRIES = 9;
const MAX_REASON_LENGTH = 2000;

export function reasonOf(error: unknown): string {
  return messageOf(error).slice(0, MAX_REASON_LENGTH);
}

/** Shows on a queued upload why its last attempt failed. Never throws, since the cause may be the store itself. */
export async function noteFailure(services: Services, { uploadId }: UploadMessage, err: unknown): Promise<void> {
  services.log.error({ uploadId, err }, 'ingest failed');
  const error = reasonOf(err);
  await changeUpload(services, uploadId, (upload) =>
    upload.status === 'queued' ? { ...upload, error } : undefined,
  ).catch((fault: unknown) => services.log.error({ uploadId, err: fault }, 'could not record why ingest failed'));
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
      const countRetry = (upload: StoredUpload) =>
        upload.status === 'queued' ? { ...upload, retries: (upload.retries ?? 0) + 1 } : undefined;
      const counted = isRepeat ? await changeUpload(services, message.uploadId, countRetry) : undefined;
      await ((counted?.retries ?? 0) > MAX_RETRIES ? subscriber.deadLetter(message) : subscriber.deliver(message));
    },
  };
}

/** Handles a dead letter. The raw file stays, so nothing is lost. */
export async function setAside(services: Services, { uploadId }: UploadMessage): Promise<void> {
  const now = services.now();
  const finishedAt = new Date(now).toISOString();
  const stored = await changeUpload(services, uploadId, (upload) => {
    if (upload.status !== 'queued') return undefined;
    const { revivals = 0, retries } = upload;
    const silence = retries ? 'it ran out of memory or time, and left no message' : 'its service was full or down';
    return {
      ...upload,
      status: 'rejected',
      setAside: true,
      error: `Set aside, because ingest failed again and again: ${upload.error ?? silence}`,
      finishedAt,
      dueAt: revivals < MAX_REVIVALS ? nextRevival(now, revivals) : undefined,
    };
  });
  if (!stored?.setAside || stored.finishedAt !== finishedAt) return;
  services.log.error({ uploadId }, 'upload set aside');
  services.counters.add('uploadsSetAside');
  await services.counters.save();
}
