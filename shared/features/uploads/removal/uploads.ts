// Deleting an upload. Its record is first marked, which stops its ingests and makes the scheduled job come back to it,
// and goes last.
import { NotFound } from '../../../model/errors';
import type { Services } from '../../../storage/services';
import { changeUpload, getUpload, isSameUpload, uploadKey, uploadsOfObject, type StoredUpload } from '../store/upload';
import { detachRuns, runsOfUpload } from './runs';
import { looseRunsOf, settleRuns } from './settle';

/** By then a query of a legacy database shows every run, and a client has repeated a request whose answer was lost. */
const SECOND_LOOK_MS = 2 * 60_000;

export function asDeleted(upload: StoredUpload, now: number): StoredUpload {
  return { ...upload, isDeleted: true, dueAt: now + SECOND_LOOK_MS };
}

/** Removes all but the hidden record, which the scheduled job ends with `endDeletion`. */
export async function deleteUpload(services: Services, id: string): Promise<void> {
  const upload = await changeUpload(services, id, (stored) => asDeleted(stored, services.now()));
  if (!upload) throw new NotFound('upload', id);
  await removeContents(services, upload);
}

/** For an upload that is marked. Safe to repeat. */
export async function endDeletion(services: Services, upload: StoredUpload): Promise<void> {
  await removeContents(services, upload);
  await deleteRecord(services, upload);
}

async function removeContents(services: Services, upload: StoredUpload): Promise<void> {
  const { removed } = await detachRuns(services, upload, await runsOfUpload(services, upload), { why: 'deleted' });
  const loose = [...removed, ...(await looseRunsOf(services, upload.id))];
  // If another has ended the deletion meanwhile, plan runs that name this ID are those of the file sent anew.
  const isCurrent = isSameUpload(await getUpload(services.entities, upload.id), upload);
  await settleRuns(services, loose, isCurrent ? upload : undefined);
  await deleteRawFile(services, upload);
}

export async function deleteRawFile(services: Services, { object }: StoredUpload): Promise<void> {
  const users = await uploadsOfObject(services.entities, object);
  if (users.every(({ isDeleted }) => isDeleted)) await services.objects.delete(object);
}

export function deleteRecord(services: Services, upload: StoredUpload): Promise<void> {
  return services.entities.transact(async (transaction) => {
    const stored = await getUpload(transaction, upload.id);
    if (isSameUpload(stored, upload) && stored.isDeleted) transaction.delete([uploadKey(upload.id)]);
  });
}
