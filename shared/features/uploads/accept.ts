import { createHash } from 'node:crypto';
import { Problem } from '../../model/errors';
import type { Services } from '../../storage/services';
import { uploadIdOf } from './id';
import { putRawFile } from './raw-file';
import { endDeletion } from './removal/uploads';
import { successorOf } from './repeats';
import { newlyQueued } from './rules/life';
import { getUpload, type Receipt, recordEvent, uploadEntity, type StoredUpload } from './store/upload';

export type Submission = Pick<Receipt, 'kind' | 'parameters' | 'fileName' | 'uploadedBy'>;

/** Measures bytes on their way past. */
export class Checksum {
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
  const checksum = new Checksum();
  if (Buffer.isBuffer(content)) checksum.add(content);
  const object = await putRawFile(services.objects, Buffer.isBuffer(content) ? content : checksum.watch(content));
  const upload = await acceptObject(services, submission, object, checksum);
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
  checksum: Checksum,
): Promise<StoredUpload> {
  const { kind } = submission;
  const firstId = uploadIdOf(checksum.digest(), submission);
  const receivedAt = new Date(services.now()).toISOString();
  const fresh = {
    ...submission,
    id: firstId,
    object,
    bytes: checksum.bytes,
    receivedAt,
    life: newlyQueued(services.now()),
  };

  const first = await recordOnce(services, fresh);
  const successor = first.object === object ? undefined : await successorOf(services, first);
  const recorded = successor ? await recordOnce(services, { ...fresh, ...successor }) : first;
  const { id } = recorded;
  services.log.info({ uploadId: id, kind, bytes: fresh.bytes, isRepeat: recorded.object !== object }, 'upload stored');
  if (recorded.life.status === 'set-aside') await requeue(services, id);
  else if (recorded.life.status === 'queued') await publish(services, id);
  return recorded;
}

async function recordOnce(services: Services, upload: StoredUpload): Promise<StoredUpload> {
  if (await services.entities.insert(uploadEntity(upload))) return upload;
  const known = await getUpload(services.entities, upload.id);
  if (known && known.life.status !== 'deleting') return known;
  if (known?.object === upload.object) throw new Problem(409, 'This upload was deleted, with its file. Send it anew.');
  if (known) {
    // That touches runs, which nothing may do during a migration.
    await services.requireReady?.();
    await endDeletion(services, known);
  }
  return recordOnce(services, upload);
}

export async function requeue(services: Services, id: string): Promise<void> {
  await recordEvent(services, id, { type: 'requeue' });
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
