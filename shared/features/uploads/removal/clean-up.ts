// Clears up after runs that were removed or never committed.
import pMap from 'p-map';
import type { Run } from '../../../model/run';
import type { Upload } from '../../../model/upload';
import type { Key } from '../../../platform/entities';
import { CommitTooLarge } from '../../../platform/faults';
import type { Services } from '../../../storage/services';
import { measurementKeys } from '../../measurements';
import { correctPlanRuns } from '../../plans';
import { deviceKeys, runKey } from '../../runs';
import { discarded, listOrphans, orphansEntity, orphansKey, type Orphans } from '../store/orphans';

/** With the record of the orphans, within the legacy 500 entities a commit. */
const CHILDREN_PER_COMMIT = 499;
const CONCURRENT_RUNS = 32;
/** Far longer than an ingest. One that does take longer fails at its commit, and is delivered again. */
const ABANDONED_MS = 24 * 3600_000;

/** Corrects the plan runs, with those of the upload if it goes too, and deletes the children. Safe to repeat. */
export async function cleanUpAfter(
  services: Services,
  orphans: readonly Orphans[],
  upload?: Pick<Upload, 'id' | 'plans'>,
): Promise<void> {
  const distinct = [...new Map(orphans.map((each) => [each.token, each])).values()];
  const runs = distinct.flatMap(({ removed }) => removed ?? []);
  await correctPlanRuns(services, runs, upload);
  const discarding = distinct.filter(({ isStaged }) => !isStaged);
  await pMap(discarding, (each) => deleteChildren(services, each), { concurrency: CONCURRENT_RUNS });
}

/** Cleans up the orphans that nobody has touched for a day. Answers with the number of runs. */
export async function cleanUpAbandonedRuns(services: Services, deadline: number): Promise<number> {
  const { entities, now } = services;
  let cleaned = 0;
  for (const orphans of await listOrphans(entities)) {
    if (now() > deadline) break;
    if (orphans.since > now() - ABANDONED_MS) continue;
    const taken = discarded(orphans, orphans.removed, orphans.since);
    await services.entities.transact(async (transaction) => {
      const [current] = await transaction.get<Orphans>([orphansKey(orphans)]);
      if (current?.document!.since === taken.since) transaction.put([orphansEntity(taken)]);
    });
    await cleanUpAfter(services, [taken]);
    cleaned++;
  }
  return cleaned;
}

export async function childKeys({ entities }: Services, run: Key, removed?: Run): Promise<Key[]> {
  const isMeasured = !removed || removed.profilingPointCount > 0 || removed.coverage;
  const keys: Key[] = [];
  for await (const key of deviceKeys(entities, run)) keys.push(key);
  return isMeasured ? keys.concat(await measurementKeys(entities, run)) : keys;
}

/** Stops as soon as an ingest has brought the run back, or has begun to. */
async function deleteChildren(services: Services, orphans: Orphans): Promise<void> {
  const [key, run] = [orphansKey(orphans), runKey(orphans.module, orphans.id)];
  const children = await childKeys(services, run, orphans.removed);
  for (let hasMore = true, perCommit = CHILDREN_PER_COMMIT; hasMore;) {
    try {
      hasMore = await services.entities.transact(async (transaction) => {
        const [current, committed] = await transaction.get<Orphans>([key, run]);
        if (current?.document!.token !== orphans.token) return false;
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
