import { RunType } from '../../model/run';
import type { Settings } from '../../model/settings';
import { beginCollection, continueCollection, type Roots } from '../../storage/collection';
import { deleteSavedMarks } from '../../storage/collection/marks';
import { dayOf } from '../../storage/daily';
import { getFormat } from '../../storage/format';
import { holdsLease, underLease } from '../../storage/lease';
import type { Services } from '../../storage/services';
import type { Step } from '../../storage/step';
import { expireEvidence } from '../evidence';
import { expireNotifications } from '../notifications';
import { cleanUpAbandonedRuns, expireRuns, uploadsOfObject } from '../uploads';
import { getUpkeep, KINDS_THAT_HAND_ON_BLOCKS, type Upkeep, upkeepEntity } from './store';

const DAY_MS = 24 * 3600_000;
/** What one job spends here, so that the next alerts do not wait for it. */
const SLICE_MS = 20_000;
const LEASE_MS = 10 * 60_000;
/** Nothing younger could be collected. */
const MIN_DAYS_BETWEEN_COLLECTIONS = 8;

function keptDays(settings: Settings): Record<RunType, number | undefined> {
  const { VTS_KEEP_PRESUBMIT_DAYS, VTS_KEEP_POSTSUBMIT_DAYS, VTS_KEEP_LOCAL_DAYS } = settings;
  return { presubmit: VTS_KEEP_PRESUBMIT_DAYS, postsubmit: VTS_KEEP_POSTSUBMIT_DAYS, local: VTS_KEEP_LOCAL_DAYS };
}

function retentionOfToday({ now, settings }: Services): string {
  return JSON.stringify([dayOf(now()), keptDays(settings), settings.VTS_KEEP_EVIDENCE_DAYS]);
}

/** A collection reads the whole history. Waiting as long as that is keeps its cost for each run constant. */
function isCollectionDue({ now, settings }: Services, { since, collectedAt, collection }: Upkeep): boolean {
  const historyDays = Math.min((collectedAt - since) / DAY_MS, settings.VTS_KEEP_POSTSUBMIT_DAYS ?? Infinity);
  const days = settings.VTS_COLLECT_EVERY_DAYS ?? Math.max(historyDays, MIN_DAYS_BETWEEN_COLLECTIONS);
  return collection !== undefined || dayOf(now()) >= dayOf(collectedAt + days * DAY_MS);
}

/** Applies retention once a day, and collects what nothing uses when that is due. Answers 0 only if all is done. */
export const runUpkeep: Step = async (services, jobDeadline) => {
  const { entities, now } = services;
  if (now() > jobDeadline) return 0;
  const seen = await getUpkeep(entities);
  if (seen?.expiredFor === retentionOfToday(services) && !isCollectionDue(services, seen)) return 0;

  const done = await underLease(services, 'upkeep', LEASE_MS, async (lease) => {
    const [stored, format] = await Promise.all([getUpkeep(entities), getFormat(entities)]);
    // Half of an import would look like garbage.
    if (format?.isImporting) return 0;
    const state = stored ?? { since: now(), collectedAt: now() };
    const count = await workOn(services, state, Math.min(jobDeadline, now() + SLICE_MS));
    const isSaved = await services.entities.transact(async (transaction) => {
      const isHeld = await holdsLease(transaction, lease);
      if (isHeld) transaction.put([upkeepEntity(state)]);
      return isHeld;
    });
    if (isSaved && (seen?.collection ?? state.collection)) {
      await deleteSavedMarks(services.objects, state.collection?.marks);
    }
    return count;
  });
  return done ?? 0;
};

/** Changes `state` to say how far it came. */
async function workOn(services: Services, state: Upkeep, deadline: number): Promise<number> {
  const today = retentionOfToday(services);
  const expired = state.expiredFor === today ? 0 : await applyRetention(services, deadline);
  if (services.now() > deadline) return Math.max(expired, 1);
  state.expiredFor = today;
  if (!isCollectionDue(services, state)) return expired;

  const roots = rootsOf(services);
  const begun = state.collection ?? (await beginCollection(services, roots));
  state.collection = await continueCollection(services, roots, begun, deadline);
  const { stages, startedAt, deletedBlocks, deletedFiles } = state.collection;
  if (stages.length === 0) {
    services.log.info({ deletedBlocks, deletedFiles }, 'collection done');
    state.collection = undefined;
    state.collectedAt = startedAt;
  }
  return expired + 1;
}

async function applyRetention(services: Services, deadline: number): Promise<number> {
  let count = await cleanUpAbandonedRuns(services, deadline);
  for (const type of RunType.options) {
    const days = keptDays(services.settings)[type];
    if (days === undefined) continue;
    const time = services.now() - days * DAY_MS;
    count += await expireRuns(services, type, time, deadline);
    if (type === 'postsubmit') count += await expireNotifications(services, time, deadline);
  }
  return count + (await expireEvidence(services, deadline));
}

export function rootsOf({ entities }: Services): Roots {
  return {
    firstKinds: KINDS_THAT_HAND_ON_BLOCKS,
    usesFile: async (name) => (await uploadsOfObject(entities, name)).length > 0,
  };
}
