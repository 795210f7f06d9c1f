import { createHash, randomUUID } from 'node:crypto';
import { Problem } from '../../model/errors';
import type { Upload } from '../../model/upload';
import type { Services } from '../../storage/services';
import { uploadIdOf } from './id';
import { endDeletion } from './removal/uploads';
import { asQueued, changeUpload, getUpload, uploadEntity, UPLOADS_FOLDER, type StoredUpload } from './store/upload';

export type Submission = Pick<Upload, 'kind' | 'parameters' | 'fileName' | 'uploadedBy'>;

/** Measures bytes on their way past. */
export class Fingerprint {
  bytes = 0;
  private readonly hash = createHash('sha256');

  add(chunk: Buffer): void {
    this.bytes += chunk.length;
    this.hash.update(chunk);
  }

  async *watch(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      this.add(chunk);
      yield chunk;
    }
  }

  digest(): string {
    return this.hash.digest('hex');
  }
}

/** Stores the raw bytes and queues them. Returns the upload's ID once it is durable. */
export async function acceptContent(
  services: Services,
  submission: Submission,
  content: Buffer | AsyncIterable<Buffer>,
): Promise<string> {
  // The ID is known only after the last byte, so the object gets a name of its own, which the upload records.
  const object = UPLOADS_FOLDER + randomUUID();
  const fingerprint = new Fingerprint();
  if (Buffer.isBuffer(content)) {
    fingerprint.add(content);
    await services.objects.put(object, content);
  } else {
    await services.objects.put(object, fingerprint.watch(content));
  }
  const upload = await acceptObject(services, submission, object, fingerprint);
  if (upload.object !== object) {
    await services.objects.delete(object).catch((err: unknown) => services.log.warn({ err }, 'a spare copy remains'));
  }
  return upload.id;
}

/** Records a stored object as an upload and queues it. If the same upload came before, answers with that one. */
export async function acceptObject(
  services: Services,
  submission: Submission,
  object: string,
  fingerprint: Fingerprint,
): Promise<StoredUpload> {
  const { kind } = submission;
  const id = uploadIdOf(fingerprint.digest(), submission);
  const receivedAt = new Date(services.now()).toISOString();
  const fresh = asQueued(
    { ...submission, id, object, bytes: fingerprint.bytes, receivedAt, status: 'queued' },
    services.now(),
  );

  const recorded = await recordOnce(services, fresh);
  services.log.info({ uploadId: id, kind, bytes: fresh.bytes, isRepeat: recorded.object !== object }, 'upload stored');
  if (recorded.setAside) await requeue(services, id);
  else if (recorded.status === 'queued') await publish(services, id);
  return recorded;
}

async function recordOnce(services: Services, upload: StoredUpload): Promise<StoredUpload> {
  if (await services.entities.insert(uploadEntity(upload))) return upload;
  const known = await getUpload(services.entities, upload.id);
  if (known && !known.isDeleted) return known;
  if (known?.object === upload.object) throw new Problem(409, 'This upload was deleted, with its file. Send it anew.');
  if (known) await endDeletion(services, known);
  return recordOnce(services, upload);
}

export async function requeue(services: Services, id: string): Promise<void> {
  await changeUpload(services, id, (upload) => asQueued(upload, services.now()));
  await publish(services, id);
}

/** The upload is safe whatever happens here: the scheduled job publishes any that stays queued. */
async function publish(services: Services, uploadId: string): Promise<void> {
  await services.topic
    .publish({ uploadId })
    .catch((err: unknown) =>
      services.log.error({ uploadId, err }, 'upload not published; the scheduled job will do it'),
    );
}
