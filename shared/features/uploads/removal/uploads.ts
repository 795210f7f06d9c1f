// Deleting an upload. Its record first becomes `deleting`, which stops its ingests and makes the scheduled job come back to it,
// and goes last.
import { NotFound } from '../../../model/errors';
import type { Services } from '../../../storage/services';
import { listOrphans } from '../store/orphans';
import { recordEvent, getUpload, isSameUpload, uploadKey, uploadsOfObject, type StoredUpload } from '../store/upload';
import { cleanUpAfter } from './clean-up';
import { detachRuns, runsOfUpload } from './runs';

/** Removes all but the hidden record, which the scheduled job ends with `endDeletion`. */
export async function deleteUpload(services: Services, id: string): Promise<void> {
  const upload = await recordEvent(services, id, { type: 'delete' });
  if (!upload) throw new NotFound('upload', id);
  await removeContents(services, upload);
}

/** For an upload that is `deleting`. Safe to repeat. */
export async function endDeletion(services: Services, upload: StoredUpload): Promise<void> {
  await removeContents(services, upload);
  await deleteRecord(services, upload);
}

async function removeContents(services: Services, upload: StoredUpload): Promise<void> {
  const { removed } = await detachRuns(services, upload, await runsOfUpload(services, upload), { why: 'deleted' });
  const orphans = [...removed, ...(await listOrphans(services.entities, upload.id))];
  // If another has ended the deletion meanwhile, plan runs that name this ID are those of the file sent anew.
  const isCurrent = isSameUpload(await getUpload(services.entities, upload.id), upload);
  await cleanUpAfter(services, orphans, isCurrent ? upload : undefined);
  await deleteRawFile(services, upload);
}

async function deleteRawFile(services: Services, { object }: StoredUpload): Promise<void> {
  const users = await uploadsOfObject(services.entities, object);
  if (users.every(({ life }) => life.status === 'deleting')) await services.objects.delete(object);
}

function deleteRecord(services: Services, upload: StoredUpload): Promise<void> {
  return services.entities.transact(async (transaction) => {
    const stored = await getUpload(transaction, upload.id);
    if (isSameUpload(stored, upload) && stored.life.status === 'deleting') transaction.delete([uploadKey(upload.id)]);
  });
}
