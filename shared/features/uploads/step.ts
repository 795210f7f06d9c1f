import pMap from 'p-map';
import type { Step } from '../../storage/step';
import { endDeletion } from './removal/uploads';
import { asQueued, changeUpload, listDueUploads, type StoredUpload } from './store/upload';

const UPLOADS_PER_JOB = 500;
const CONCURRENT_DELETIONS = 4;

/**
 * Publishes again the uploads that were stored but never published, or whose messages were lost or dead-lettered, and
 * ends the deletions that have been begun.
 */
export const reviveUploads: Step = async (services, deadline) => {
  const { entities, topic, log, now } = services;
  let revived = 0;
  const due = await listDueUploads(entities, now(), UPLOADS_PER_JOB);
  for (const { id: uploadId, dueAt } of due.filter(({ isDeleted }) => !isDeleted)) {
    if (now() > deadline) break;
    await changeUpload(services, uploadId, (upload) => {
      if (upload.dueAt !== dueAt) return undefined;
      const queued = asQueued(upload, now(), (upload.revivals ?? 0) + 1);
      return upload.setAside ? { ...queued, error: undefined } : queued;
    });
    await topic.publish({ uploadId });
    log.warn({ uploadId }, 'upload published again');
    revived++;
  }
  // Last and apart, so that a deletion that keeps failing holds up nothing else.
  const end = (upload: StoredUpload) =>
    upload.isDeleted && now() <= deadline ? endDeletion(services, upload) : undefined;
  await pMap(due, end, { concurrency: CONCURRENT_DELETIONS, stopOnError: false });
  return revived;
};
