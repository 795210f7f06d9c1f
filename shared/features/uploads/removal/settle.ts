// Clears up after runs that were removed or never committed.
import pMap from 'p-map';
import type { Run } from '../../../model/run';
import type { Upload } from '../../../model/upload';
import type { Key } from '../../../platform/entities';
import { CommitTooLarge } from '../../../platform/faults';
import { allDocuments, scan, scanKeys } from '../../../storage/paging';
import type { Services } from '../../../storage/services';
import { correctPlanRuns } from '../../plans';
import { runKey } from '../../runs';
import { discarded, LOOSE_RUN, looseRunEntity, looseRunKey, type LooseRun } from '../store/loose-run';

const MEASUREMENT_KINDS = ['ProfilingPointRun', 'Coverage'];
/** With the LooseRun, within the legacy 500 entities a commit. */
const CHILDREN_PER_COMMIT = 499;
const CONCURRENT_RUNS = 32;
/** Far longer than an ingest. One that does take longer fails at its commit, and is delivered again. */
const ABANDONED_MS = 24 * 3600_000;

/** Corrects the plan runs, with those of the upload if it goes too, and deletes the children. Safe to repeat. */
export async function settleRuns(
  services: Services,
  loose: readonly LooseRun[],
  upload?: Pick<Upload, 'id' | 'plans'>,
): Promise<void> {
  const distinct = [...new Map(loose.map((each) => [each.token, each])).values()];
  const runs = distinct.flatMap(({ removed }) => removed ?? []);
  await correctPlanRuns(services, runs, upload);
  const discarding = distinct.filter(({ isStaged }) => !isStaged);
  await pMap(discarding, (each) => deleteChildren(services, each), { concurrency: CONCURRENT_RUNS });
}

/** What a removal of the upload's runs that broke off has left. */
export function looseRunsOf(services: Services, uploadId: string): Promise<LooseRun[]> {
  return allDocuments<LooseRun>(services.entities, { kind: LOOSE_RUN, equal: { uploadIds: uploadId } });
}

/** Settles whatever has been loose for a day. Answers with the number of runs. */
export async function settleAbandonedRuns(services: Services, deadline: number): Promise<number> {
  const { entities, now } = services;
  let settled = 0;
  for await (const { key, document } of scan<LooseRun>(entities, { kind: LOOSE_RUN })) {
    if (now() > deadline) break;
    if (document!.since > now() - ABANDONED_MS) continue;
    const taken = discarded(document!, document!.removed, document!.since);
    await services.entities.transact(async (transaction) => {
      const [current] = await transaction.get<LooseRun>([key]);
      if (current?.document!.since === taken.since) transaction.put([looseRunEntity(taken)]);
    });
    await settleRuns(services, [taken]);
    settled++;
  }
  return settled;
}

async function childKeys({ entities }: Services, run: Key, removed?: Run): Promise<Key[]> {
  const isMeasured = !removed || removed.profilingPointCount > 0 || removed.coverage;
  const keys: Key[] = [];
  for (const kind of ['DeviceInfo', ...(isMeasured ? MEASUREMENT_KINDS : [])]) {
    for await (const key of scanKeys(entities, { kind, ancestor: run })) keys.push(key);
  }
  return keys;
}

/** Stops as soon as an ingest has brought the run back, or has begun to. */
async function deleteChildren(services: Services, loose: LooseRun): Promise<void> {
  const [key, run] = [looseRunKey(loose), runKey(loose.module, loose.id)];
  const children = await childKeys(services, run, loose.removed);
  for (let hasMore = true, perCommit = CHILDREN_PER_COMMIT; hasMore;) {
    try {
      hasMore = await services.entities.transact(async (transaction) => {
        const [current, committed] = await transaction.get<LooseRun>([key, run]);
        if (current?.document!.token !== loose.token) return false;
        const isLast = committed !== undefined || children.length <= perCommit;
        transaction.delete([...(committed ? [] : children.slice(0, perCommit)), ...(isLast ? [key] : [])]);
        return !isLast;
      });
      children.splice(0, perCommit);
    } catch (error) {
      // Their sizes are not known here, and a file's coverage can be large.
      if (!(error instanceof CommitTooLarge) || perCommit === 1) throw error;
      perCommit = Math.ceil(perCommit / 2);
    }
  }
}
