import { isDeepStrictEqual } from 'node:util';
import pMap from 'p-map';
import { groupBy } from '../../../model/lists';
import type { Services } from '../../../storage/services';
import { forgetBuilds, getRuns, putRereadTask, withUploadIds, type StoredRun } from '../../runs';
import { childKeys } from '../removal/clean-up';
import type { RunToCommit } from './commit-runs';

const CONCURRENT_MODULES = 32;
const CHILDREN_PER_PUT = 500;

export interface Replacement extends RunToCommit {
  stored: StoredRun;
}

/** Without how it is found and who carried it, and as it would be read back. */
function contentOf({ isIdKept, contentId, uploadIds, deviceFaults, ...content }: StoredRun): unknown {
  return JSON.parse(JSON.stringify(content));
}

/**
 * Gives stored runs the content of a new reading, under their own IDs. The children go first, so that a repeat after a
 * kill still finds the run different. Only a rebuild writes a run that has not changed. Safe to repeat.
 */
export async function replaceRuns(services: Services, replacements: readonly Replacement[], isRebuild = false) {
  const ofModules = groupBy(replacements, ({ stored }) => stored.module).values();
  const replaceAll = async (ofModule: Replacement[]) => {
    for (const replacement of ofModule) await replaceRun(services, replacement, isRebuild);
  };
  await pMap(ofModules, replaceAll, { concurrency: CONCURRENT_MODULES });
  const changed = replacements.filter(({ run, stored }) => differ(run.document!, stored)).map(({ stored }) => stored);
  if (changed.length > 0) await forgetBuilds(services.entities, changed);
}

function differ(read: StoredRun, stored: StoredRun): boolean {
  // A digest can differ by what lies only in the children, such as a serial.
  const hasOtherDigest = !(stored.isIdKept && !stored.contentId) && read.contentId !== stored.contentId;
  return hasOtherDigest || !isDeepStrictEqual(contentOf(read), contentOf(stored));
}

async function replaceRun(services: Services, { run, children, stored }: Replacement, isRebuild: boolean) {
  const { entities, now } = services;
  const isChanged = differ(run.document!, stored);
  if (!isChanged && !isRebuild && run.document!.contentId === stored.contentId) return;

  const current = new Set(children.map(({ key }) => JSON.stringify(key)));
  for (let start = 0; start < children.length; start += CHILDREN_PER_PUT) {
    await entities.put(children.slice(start, start + CHILDREN_PER_PUT));
  }
  const stale = (await childKeys(services, run.key, stored)).filter((key) => !current.has(JSON.stringify(key)));
  if (stale.length > 0) await entities.delete(stale);

  const isGone = await entities.transact(async (transaction) => {
    const [before] = await getRuns(transaction, [stored]);
    if (!before) return true;
    if (isChanged || isRebuild) await putRereadTask(transaction, before, differ(run.document!, before), now());
    transaction.put([withUploadIds(run, before.uploadIds)]);
    return false;
  });
  // Its deletion may have ended before the children were put.
  if (isGone) await entities.delete(children.map(({ key }) => key));
}
