// Retention. Age counts from an upload's receipt, so a device with a wrong clock loses nothing early.
import { isDeepStrictEqual } from 'node:util';
import pMap from 'p-map';
import type { RunType } from '../../../model/run';
import { invertedTime } from '../../../storage/keys';
import type { Services } from '../../../storage/services';
import { type StoredNotification, waitingKey } from '../../notifications';
import { lifeAfter } from '../rules/life';
import { changeUpload, isSameUpload, listOldUploads, typesOf, type StoredUpload } from '../store/upload';
import { cleanUpAfter } from './clean-up';
import { detachRuns, runsOfUpload } from './runs';
import { endDeletion } from './uploads';

/** The plan runs that a batch of hosts' reports belong to are corrected once. */
const UPLOADS_PER_STEP = 50;
const CONCURRENT_UPLOADS = 8;
const NOTIFICATIONS_PER_STEP = 200;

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

/** Deletes the notifications from before `time`, but for those that have yet to go out. Answers with how many. */
export async function expireNotifications(services: Services, time: number, deadline: number): Promise<number> {
  const { entities, now } = services;
  let deleted = 0;
  for (let after = invertedTime(time * 1000); now() <= deadline;) {
    const query = { kind: 'Notification', orderBy: 'order', after, limit: NOTIFICATIONS_PER_STEP };
    const old = await entities.querySorted<StoredNotification>(query);
    if (old.length === 0) break;
    const waiting = await entities.get(old.map(({ document }) => waitingKey(document!.notification)));
    const keys = old.filter((_, at) => !waiting[at]).map(({ key }) => key);
    await entities.delete(keys);
    deleted += keys.length;
    after = String(old.at(-1)!.indexed!.order);
  }
  return deleted;
}
