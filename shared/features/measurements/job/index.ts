import { compareText, groupBy } from '../../../model/lists';
import { qualifierAmong, variantKey, variantOf, type Variant } from '../../../model/run';
import { nextDigestMs } from '../../../model/schedule';
import type { Services } from '../../../storage/services';
import { readSchedule } from '../../notifications';
import { getRuns, type StoredRun } from '../../runs';
import { changeMeasuredState } from '../state';
import { findTrack, type Track } from '../store/measured-test';
import { suffixOf } from '../store/series';
import { updateCoverage } from './coverage';
import { updateSeries } from './series';

interface ChangedRuns {
  module: string;
  added: readonly StoredRun[];
  removed: readonly StoredRun[];
  /** Every removed run is added again as it was, so no evidence has gone. */
  isOnlyReread?: boolean;
}

/** Brings a module's series and coverage trends up to date. Safe to repeat, and to run twice at once. */
export async function updateMeasurements(services: Services, changed: ChangedRuns): Promise<void> {
  const own = (runs: readonly StoredRun[]) => groupBy(runs.filter(bearsOnMeasurements), variantKey);
  const [addedTo, removedFrom] = [own(changed.added), own(changed.removed)];
  for (const [key, [run]] of new Map([...addedTo, ...removedFrom])) {
    await updateTrack(services, variantOf(run!), {
      ...changed,
      added: addedTo.get(key) ?? [],
      removed: removedFrom.get(key) ?? [],
    });
  }
}

/** An incomplete run makes its build's coverage partial, even coverage that comes in another upload. */
export function bearsOnMeasurements({ type, measurements, incomplete }: StoredRun): boolean {
  return type === 'postsubmit' && Boolean(measurements?.points ?? measurements?.files ?? incomplete);
}

/** One transaction a variant, which keeps it small however many variants have changed. */
function updateTrack(services: Services, variant: Variant, changed: ChangedRuns): Promise<void> {
  const { module, added, removed, isOnlyReread } = changed;
  const { entities } = services;
  return changeMeasuredState(services, module, async (state, blocks) => {
    // Another job may have seen a run deleted since this one read it. Every removal makes a new version, so a run that
    // is still there now cannot be put back after its removal.
    const present = added.length > 0 ? (await getRuns(entities, added)).filter((run) => run !== undefined) : [];
    const update = {
      services,
      blocks,
      module,
      state,
      added: present,
      removed: new Set(removed.map(({ id }) => id)),
      hasLostRuns: removed.length > 0 && !isOnlyReread,
    };
    const qualify = qualifierAmong([variant, ...state.tracks.map((each) => each.variant)]);
    const tracks = state.tracks.map((each) => ({ ...each, variant: qualify(each.variant) }));
    const old: Track = findTrack(tracks, variant) ?? newTrack(qualify(variant), tracks);
    const performance = await updateSeries(update, old);
    const coverage = await updateCoverage(update, performance.track);
    const { track } = coverage;
    if (track === old && !removed.some(({ measurements }) => measurements)) return undefined;
    return {
      tracks: [...tracks.filter((other) => other !== old), track]
        .filter(({ segments, coverage }) => segments ?? coverage)
        .sort((a, b) => compareText(variantKey(a.variant), variantKey(b.variant))),
      digestDueAt:
        state.digestDueAt ??
        (performance.hasNewChanges ? nextDigestMs(await readSchedule(entities), services.now()) : undefined),
      notifications: [performance, coverage].flatMap(({ notification }) => notification ?? []),
      withdrawn: [performance, coverage].flatMap(({ withdrawn = [] }) => withdrawn),
    };
  });
}

export function newTrack(variant: Variant, others: readonly Track[]): Track {
  // A migrated track keeps the IDs that it had under its branch, target and ABI alone.
  const isTaken = others.some(({ idSuffix }) => idSuffix === suffixOf({ variant }));
  const idSuffix = isTaken ? suffixOf({ variant: { ...variant, suite: '\0' } }) : undefined;
  return { variant, idSuffix, seriesCount: 0, regressionCount: 0, stoppedCount: 0 };
}
