import { forEachBatch } from '../../../storage/migration';
import { changeMeasuredState } from '../state';
import { MEASURED_TESTS, type Track } from '../store/measured-test';
import { readBuilds } from '../store/segments';
import { readSeries } from '../store/series';
import { withSeries } from './series';

const MODULES_PER_BATCH = 10;

/** Format 1 counted a series as regressed by its newest change alone, and knew of none that had stopped. */
export const recountSeries = forEachBatch<{ summary: { name: string } }>(
  'count regressed and stopped series',
  MEASURED_TESTS,
  async (batch, services) => {
    const { entities } = services;
    for (const { document } of batch) {
      await changeMeasuredState(services, document.summary.name, async (state, blocks) => {
        const tracks: Track[] = [];
        for (const track of state.tracks) {
          const [series = []] = await readSeries(entities, [track.series]);
          const [builds = []] = await readBuilds(entities, [track.segments]);
          tracks.push(await withSeries(entities, blocks, track, series, builds));
        }
        return { tracks };
      });
    }
  },
  MODULES_PER_BATCH,
);
