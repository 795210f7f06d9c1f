import { messageOf } from '../../../model/errors';
import type { UploadMessage } from '../../../platform/topic';
import type { Services } from '../../../storage/services';
import { changeUpload, nextRevival } from '../store/upload';

/** After this many further rounds, spread over a day or so, only a person or a new upload of the file tries again. */
const MAX_REVIVALS = 4;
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

/** Handles a dead letter. The raw file stays, so nothing is lost. */
export async function setAside(services: Services, { uploadId }: UploadMessage): Promise<void> {
  const now = services.now();
  const finishedAt = new Date(now).toISOString();
  const stored = await changeUpload(services, uploadId, (upload) => {
    if (upload.status !== 'queued') return undefined;
    const { revivals = 0, error = 'it ran out of memory or time, and left no message' } = upload;
    return {
      ...upload,
      status: 'rejected',
      setAside: true,
      error: `Set aside, because ingest failed again and again: ${error}`,
      finishedAt,
      dueAt: revivals < MAX_REVIVALS ? nextRevival(now, revivals) : undefined,
    };
  });
  if (!stored?.setAside || stored.finishedAt !== finishedAt) return;
  services.log.error({ uploadId }, 'upload set aside');
  services.counters.add('uploadsSetAside');
  await services.counters.save();
}
