import { compareText, groupBy } from '../../../model/lists';
import { hasMarks, qualifierAmong, variantKey, variantOf } from '../../../model/run';
import { findRunsLike, forEachModule } from '../../runs';
import { changeMeasuredState } from '../state';
import type { Track } from '../store/measured-test';
import { suffixOf } from '../store/series';
import { bearsOnMeasurements, newTrack } from '.';
import { updateCoverage } from './coverage';
import { updateSeries } from './series';

/** In format 1 a variant has three parts. Of those that it becomes, the one with the newest run keeps its series' IDs. */
export const splitTracks = forEachModule('give measurements their new variants', (services, module) =>
  changeMeasuredState(services, module, async (state, blocks) => {
    if (state.tracks.some(({ variant }) => hasMarks(variant))) return undefined;
    const tracks: Track[] = [];
    for (const old of state.tracks) {
      const runs = (await findRunsLike(services.entities, module, old.variant)).filter(bearsOnMeasurements);
      if (!runs.some(hasMarks)) {
        tracks.push(old);
        continue;
      }
      const removed = new Set(runs.map(({ id }) => id));
      const heir = { ...old, variant: variantOf(runs.at(-1)!), idSuffix: suffixOf(old) };
      for (const [key, added] of groupBy(runs, variantKey)) {
        const before = key === variantKey(heir.variant) ? heir : newTrack(variantOf(added[0]!), [heir]);
        const update = { services, blocks, module, state, added, removed, hasLostRuns: false };
        tracks.push((await updateCoverage(update, (await updateSeries(update, before)).track)).track);
      }
    }
    if (!tracks.some(({ variant }) => hasMarks(variant))) return undefined;
    const qualify = qualifierAmong(tracks.map(({ variant }) => variant));
    return {
      tracks: tracks
        .filter(({ segments, coverage }) => segments ?? coverage)
        .map((track) => ({ ...track, variant: qualify(track.variant) }))
        .sort((a, b) => compareText(variantKey(a.variant), variantKey(b.variant))),
      // What the split finds is no news for the next digest either.
      digestedVersion: state.digestDueAt === undefined ? state.version + 1 : state.digestedVersion,
    };
  }),
);
