import pMap from 'p-map';
import type { Step } from '../../storage/step';
import { endDeletion } from './removal/uploads';
import { listDueUploads, recordEvent, type StoredUpload } from './store/upload';

const UPLOADS_PER_JOB = 500;
const CONCURRENT_DELETIONS = 4;

/**
 * Publishes again the uploads that were stored but never published, or whose messages were lost or dead-lettered, and
 * ends the deletions that have been begun.
 */
export const reviveUploads: Step = async (services, deadline) => {
  const { entities, topic, log, now } = services;
  const isDeleting = ({ life }: StoredUpload) => life.status === 'deleting';
  let revived = 0;
  const due = await listDueUploads(entities, now(), UPLOADS_PER_JOB);
  for (const { id: uploadId } of due.filter((upload) => !isDeleting(upload))) {
    if (now() > deadline) break;
    await recordEvent(services, uploadId, { type: 'revive' });
    await topic.publish({ uploadId });
    log.warn({ uploadId }, 'upload published again');
    revived++;
  }
  // Last and apart, so that a deletion that keeps failing holds up nothing else.
  const end = (upload: StoredUpload) =>
    isDeleting(upload) && now() <= deadline ? endDeletion(services, upload) : undefined;
  await pMap(due, end, { concurrency: CONCURRENT_DELETIONS, stopOnError: false });
  return revived;
};
