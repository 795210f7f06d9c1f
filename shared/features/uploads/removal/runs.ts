// Takes runs away from their upload. A run that goes leaves a task for the alert job and its orphans for `cleanUpAfter`.
import pMap from 'p-map';
import { groupBy } from '../../../model/lists';
import { buildKey, type RunType } from '../../../model/run';
import type { Entity, Transaction } from '../../../platform/entities';
import type { Services } from '../../../storage/services';
import {
  findRunRefs,
  pendingRunKey,
  removedRunEntity,
  runKey,
  type RunRef,
  type StoredRun,
  withUploadIds,
} from '../../runs';
import { discarded, orphansEntity, type Orphans } from '../store/orphans';
import { isSameUpload, uploadKey, uploadOf, type StoredUpload } from '../store/upload';

/** A run is written twice as it goes, and may have 200 KB of links. */
const RUNS_PER_COMMIT = 8;
const CONCURRENT_MODULES = 32;

type Removal = Parameters<typeof removedRunEntity>[1];

export function identityOf({ module, id }: RunRef): string {
  return id + module;
}

/** On a legacy database the query may miss the newest, so those that the upload lists are added. */
export async function runsOfUpload(services: Services, upload: StoredUpload): Promise<RunRef[]> {
  const runs = [...(upload.runs ?? []), ...(await findRunRefs(services.entities, { uploadId: upload.id }))];
  return [...new Map(runs.map((run) => [identityOf(run), run])).values()];
}

export interface Detached {
  /** The runs that no other upload carried. */
  removed: Orphans[];
  /** False if the upload has changed, or if a run cannot expire because the alert job has yet to take it in. */
  isComplete: boolean;
}

/** Does nothing once the upload's status is no longer as given, or it has been sent anew. Safe to repeat. */
export async function detachRuns(
  services: Services,
  upload: StoredUpload,
  runs: readonly RunRef[],
  { why, type }: { why: Removal; type?: RunType },
): Promise<Detached> {
  const outcome: Detached = { removed: [], isComplete: true };
  async function detach(batch: RunRef[], transaction: Transaction): Promise<Detached> {
    const keys = batch.flatMap(({ module, id }) => [runKey(module, id), pendingRunKey(module, id)]);
    const [record, ...found] = await transaction.get([uploadKey(upload.id), ...keys]);
    const current = record && uploadOf(record.document as StoredUpload);
    if (!isSameUpload(current, upload) || current.life.status !== upload.life.status)
      return { removed: [], isComplete: false };
    const done: Detached = { removed: [], isComplete: true };
    for (let at = 0; at < found.length; at += 2) {
      const stored = found[at] as Entity<StoredRun> | undefined;
      const run = stored?.document;
      if (!run?.uploadIds.includes(upload.id) || (type && run.type !== type)) continue;
      if (why === 'expired' && found[at + 1]) done.isComplete = false;
      else done.removed.push(...detachRun(transaction, stored!, upload.id, why, services.now()));
    }
    return done;
  }
  await pMap(
    groupBy(runs, ({ module }) => module).values(),
    async (ofModule) => {
      while (ofModule.length > 0) {
        const batch = ofModule.splice(0, RUNS_PER_COMMIT);
        const { removed, isComplete } = await services.entities.transact((transaction) => detach(batch, transaction));
        outcome.removed.push(...removed);
        outcome.isComplete &&= isComplete;
      }
    },
    { concurrency: CONCURRENT_MODULES },
  );
  return outcome;
}

function detachRun(transaction: Transaction, stored: Entity<StoredRun>, uploadId: string, why: Removal, now: number) {
  const run = stored.document!;
  const others = run.uploadIds.filter((id) => id !== uploadId);
  if (others.length === 0) {
    const orphans = discarded(run, run, now);
    transaction.delete([stored.key]);
    transaction.put([removedRunEntity(run, why, now), orphansEntity(orphans)]);
    return [orphans];
  }
  const kept = withUploadIds(stored, others);
  transaction.put([kept]);
  // A run that names no build has its first upload for one, so it moves to another build.
  if (buildKey(kept.document!) !== buildKey(run)) transaction.put([removedRunEntity(run, 'deleted', now)]);
  return [];
}
