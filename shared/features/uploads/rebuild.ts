// Derives the runs, plan runs and builds again from the raw uploads, in place, and leaves the alert job a task for each
// run. Nothing is wiped first: so the lab can be served meanwhile, and what was entered, told or left by expired runs stays.
import pMap from 'p-map';
import { messageOf } from '../../model/errors';
import { TransientFault } from '../../platform/faults';
import { continueSteps, type ShowProgress } from '../../storage/migration';
import type { Services } from '../../storage/services';
import { readAgain } from './ingest';
import { deleteRebuild, getRebuild, putRebuild, type Rebuild } from './store/rebuild';
import { forEachUpload, type StoredUpload } from './store/upload';

const CONCURRENT_UPLOADS = 4;
const MAX_LISTED = 100;
const MAX_REASON_LENGTH = 500;

/** Those that wait for their first ingest are the queue's, and one that was set aside might end this process. */
function isSettled({ life, parameters }: StoredUpload): boolean {
  if (parameters.logsOf) return false;
  if (life.status === 'queued') return life.requeuedAt !== undefined && life.revivals === 0;
  return life.status === 'ingested' || life.status === 'rejected';
}

/** Goes on with a rebuild that broke off, or begins one. Answers with the first uploads that were left as they were. */
export async function rebuild(services: Services, show: ShowProgress): Promise<Rebuild['unread']> {
  const { entities } = services;
  const state = (await getRebuild(entities)) ?? { progress: { done: [], count: 0 }, unread: {} };

  async function rebuildUpload({ id }: StoredUpload): Promise<void> {
    const reason = await readAgain(services, id, true).catch((error: unknown) => {
      if (error instanceof TransientFault) throw error;
      throw new Error(`The upload ${id} could not be read again: ${messageOf(error)}`, { cause: error });
    });
    if (reason && Object.keys(state.unread).length < MAX_LISTED) state.unread[id] = reason.slice(0, MAX_REASON_LENGTH);
  }
  const step = (name: string, isIncluded: (upload: StoredUpload) => boolean) =>
    forEachUpload(name, (uploads) =>
      pMap(uploads.filter(isSettled).filter(isIncluded), rebuildUpload, {
        concurrency: CONCURRENT_UPLOADS,
      }),
    );
  const steps = [
    step('read the uploads again', ({ runCount }) => runCount !== 0),
    // A host reports its plan apart from the runs, and the plan run holds their counts.
    step("look for hosts' plan reports", ({ runCount }) => runCount === 0),
  ];

  const save = (progress: Rebuild['progress']) => putRebuild(entities, { ...state, progress });
  await continueSteps(services, steps, state.progress, { save, show, deadline: Infinity });
  await deleteRebuild(entities);
  return state.unread;
}
