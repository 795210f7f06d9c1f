// Retention. Age counts from an upload's receipt, so a device with a wrong clock loses nothing early.
import { isDeepStrictEqual } from 'node:util';
import pMap from 'p-map';
import type { RunType } from '../../../model/run';
import type { Services } from '../../../storage/services';
import { lifeAfter } from '../rules/life';
import { changeUpload, isSameUpload, listOldUploads, typesOf, type StoredUpload } from '../store/upload';
import { cleanUpAfter } from './clean-up';
import { detachRuns, runsOfUpload } from './runs';
import { endDeletion } from './uploads';

/** The plan runs that a batch of hosts' reports belong to are corrected once. */
const UPLOADS_PER_STEP = 50;
const CONCURRENT_UPLOADS = 8;

/** Removes the runs of a type that were received before `time`. Answers with the number of uploads that lost any. */
export async function expireRuns(services: Services, type: RunType, time: number, deadline: number) {
  const concurrently = { concurrency: CONCURRENT_UPLOADS };
  let expired = 0;
  for (let after: StoredUpload | undefined; services.now() <= deadline;) {
    const query = { type, time, after, limit: UPLOADS_PER_STEP };
    const uploads = await listOldUploads(services.entities, query);
    const detach = async (upload: StoredUpload) => {
      // An upload that was set aside may have runs of types that its record does not list.
      const how = { why: 'expired', type: typesOf(upload).length > 1 ? type : undefined } as const;
      return detachRuns(services, upload, await runsOfUpload(services, upload), how);
    };
    const outcomes = await pMap(uploads, detach, concurrently);
    const removed = outcomes.flatMap((outcome) => outcome.removed);
    await cleanUpAfter(services, removed);
    const done = uploads.filter((_, at) => outcomes[at]!.isComplete);
    await pMap(done, (upload) => forgetType(services, upload, type), concurrently);
    expired += done.length;
    if (!(after = uploads[UPLOADS_PER_STEP - 1])) break;
  }
  return expired;
}

/** The record and the raw file go with the last type. */
async function forgetType(services: Services, old: StoredUpload, type: RunType): Promise<void> {
  const upload = await changeUpload(services, old.id, (stored) => {
    if (!isDeepStrictEqual([stored.receivedAt, stored.life], [old.receivedAt, old.life])) return undefined;
    const runTypes = typesOf(stored).filter((other) => other !== type);
    if (runTypes.length > 0) return { ...stored, runTypes };
    return { ...stored, runs: [], life: lifeAfter(stored.life, { type: 'delete' }, services.now())! };
  });
  if (isSameUpload(upload, old) && upload.life.status === 'deleting') await endDeletion(services, upload);
}
