// A stored run keeps its ID for good, although a later release may read its file differently and so derive another.
// Such a run has `isIdKept`. Once its upload has been read again it also has `contentId`, the ID that this release
// derives, by which the same results are known in any wrapping. That reading waits until something needs it.
import type { Services } from '../../../storage/services';
import { findKeptRuns, getRuns, type StoredRun } from '../../runs';
import { identityOf, runsOfUpload } from '../removal/runs';
import { pairRuns } from '../rules/same-run';
import type { StoredUpload } from '../store/upload';

export interface Occasion {
  /** An earlier ingest of this upload has ended. */
  isRepeat: boolean;
  /** Reads another upload again. Absent during such a reading, so that they never nest. */
  readAgain?(uploadId: string): Promise<unknown>;
}

export interface KnownRun {
  stored: StoredRun;
  /** This upload speaks for the run, so what it says now takes the place of what is stored. */
  isReplaced: boolean;
}

/** Finds the stored runs that `runs` are, and gives `runs` their IDs. As a rule there are none, and it is one query. */
export async function recognizeRuns(
  services: Services,
  upload: StoredUpload,
  runs: readonly StoredRun[],
  { isRepeat, readAgain }: Occasion,
): Promise<Map<StoredRun, KnownRun>> {
  const { entities } = services;
  const isCarried = ({ uploadIds }: StoredRun) => uploadIds.includes(upload.id);
  const isUnread = ({ isIdKept, contentId }: StoredRun) => isIdKept === true && !contentId;

  // Where queries are paid for, a lab that was never migrated is spared this one.
  let kept = (await services.requireReady?.())?.isOriginal ? [] : await findKeptRuns(entities, runs);
  const unread = kept.filter((run) => isUnread(run) && !isCarried(run));
  if (readAgain && unread.length > 0) {
    for (const uploadId of new Set(unread.map(({ uploadIds }) => uploadIds[0]!))) await readAgain(uploadId);
    kept = await findKeptRuns(entities, runs);
  }

  const earlier = isRepeat ? await getRuns(entities, await runsOfUpload(services, upload)) : [];
  const candidates = new Map([...kept, ...earlier].flatMap((run) => (run ? [[identityOf(run), run] as const] : [])));
  const own = [...candidates.values()].filter(
    (run) => run.uploadIds[0] === upload.id || (isUnread(run) && isCarried(run)),
  );
  const paired = pairRuns(runs, own);
  const byContent = new Map(kept.map((run) => [identityOf({ ...run, id: run.contentId ?? '' }), run]));

  const known = new Map<StoredRun, KnownRun>();
  for (const run of runs) {
    const stored = paired.get(run) ?? byContent.get(identityOf(run));
    if (!stored) continue;
    // The links are those of the upload that brought the run.
    if (stored.uploadIds[0] !== upload.id) run.links = stored.links;
    known.set(run, { stored, isReplaced: paired.has(run) });
    if (stored.isIdKept ?? stored.id !== run.id)
      Object.assign(run, { id: stored.id, isIdKept: true, contentId: run.id });
  }
  return known;
}
