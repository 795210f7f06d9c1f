import { inBatches } from '../../model/lists';
import type { FileSummary } from '../../model/measurements';
import type { BlockWriter } from '../../storage/blocks';
import type { EntityStore } from '../../storage/entity-store';
import type { Services } from '../../storage/services';
import { totalsOf } from './rules/coverage';
import type { CoveredBuild } from './rules/covered-builds';
import { excluder } from './rules/exclusions';
import { addList, readList, readLists } from './store/lists';
import { changeMeasuredState } from './state';
import type { Track } from './store/measured-test';

/** Bounds the lists of files that are in memory at once. */
const BUILDS_PER_LOOKUP = 16;

export async function recount(
  entities: EntityStore,
  builds: readonly CoveredBuild[],
  patterns: readonly string[],
): Promise<CoveredBuild[]> {
  const isExcluded = excluder(patterns);
  const counted: CoveredBuild[] = [];
  for (const batch of inBatches(builds, BUILDS_PER_LOOKUP)) {
    const lists = await readLists<FileSummary>(
      entities,
      batch.map(({ files }) => files),
    );
    counted.push(...batch.map((build, at) => ({ ...build, totals: totalsOf(lists[at]!, isExcluded) })));
  }
  return counted;
}

export function withCoveredBuilds(track: Track, builds: readonly CoveredBuild[], blocks: BlockWriter): Track {
  const latest = builds.findLast(({ files }) => files);
  return {
    ...track,
    coverage: latest && addList(blocks, builds),
    latestCoverage: latest && { startedAt: latest.startedAt, totals: latest.totals },
  };
}

/** Counts every trend again, so that a change of patterns never looks like a change of coverage. */
export function setExclusions(services: Services, module: string, exclusions: string[]): Promise<void> {
  const { entities } = services;
  return changeMeasuredState(services, module, async (state, blocks) => {
    if (JSON.stringify(state.exclusions) === JSON.stringify(exclusions)) return undefined;
    const tracks: Track[] = [];
    for (const track of state.tracks) {
      const builds = await recount(entities, await readList<CoveredBuild>(entities, track.coverage), exclusions);
      tracks.push(withCoveredBuilds(track, builds, blocks));
    }
    return { tracks, exclusions };
  });
}
