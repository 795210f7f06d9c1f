import { dayAt } from '../../model/schedule';
import type { Services } from '../../storage/services';
import type { Step } from '../../storage/step';
import { readSchedule } from '../notifications';
import { largestFirst, levelChanges } from './rules/level-changes';
import { changeMeasuredState } from './state';
import { listDueDigests } from './store/measured-test';
import { readSeries } from './store/series';

const DIGESTS_PER_JOB = 200;

/** Lists, for each module, the changes that were found since its last digest and still stand. */
export const writeDigests: Step = async (services, deadline) => {
  let written = 0;
  for (const module of await listDueDigests(services.entities, services.now(), DIGESTS_PER_JOB)) {
    if (services.now() > deadline) break;
    await writeDigest(services, module);
    written++;
  }
  return written;
};

function writeDigest(services: Services, module: string): Promise<void> {
  return changeMeasuredState(services, module, async ({ version, tracks, digestedVersion, digestDueAt }) => {
    if (digestDueAt === undefined || digestDueAt > services.now()) return undefined;
    const lists = await readSeries(
      services.entities,
      tracks.map(({ series }) => series),
    );
    const changes = tracks
      .flatMap(({ variant }, at) => levelChanges(variant, lists[at]!, ({ foundIn }) => foundIn > digestedVersion))
      .sort(largestFirst);
    const day = dayAt(digestDueAt, (await readSchedule(services.entities)).zone);
    return {
      digestedVersion: version,
      digestDueAt: undefined,
      notifications:
        changes.length > 0 ? [{ kind: 'performance-digest', module, identity: version, day, changes }] : [],
    };
  });
}
