import pMap from 'p-map';
import { groupBy } from '../../../model/lists';
import type { Services } from '../../../storage/services';
import { countRunsOfBuild } from '../../runs';
import { MAX_WAIT_MS, sendTimeMs } from '../rules/timing';
import { getEntry, listWaiting, outboxEntity, type Waiting } from '../store/outbox';

const LOOK_EVERY_MS = 60_000;
const BUILDS_AT_ONCE = 4;

/** Those that are quiet among the builds that are watched or have fresh notifications, each with all that wait for it. */
export async function findQuietBuilds(
  services: Services,
  watched: string[],
  fresh: Waiting[],
  deadline: number,
): Promise<Map<string, Waiting[]>> {
  const freshByBuild = groupBy(fresh, ({ build }) => build);
  const quiet = new Map<string, Waiting[]>();
  const look = async (build: string) => {
    const ready = services.now() <= deadline && (await waitingIfQuiet(services, build, freshByBuild.get(build) ?? []));
    if (ready) quiet.set(build, ready);
  };
  await pMap(new Set([...freshByBuild.keys(), ...watched]), look, { concurrency: BUILDS_AT_ONCE });
  return quiet;
}

/**
 * Looks at a build, given those of its notifications that are due, which as a rule are new. Once it is quiet, answers
 * with all that wait for it. Until then only its watch comes due, however many they are.
 */
async function waitingIfQuiet(services: Services, build: string, fresh: Waiting[]): Promise<Waiting[] | undefined> {
  const { entities, settings } = services;
  const now = services.now();
  const watch = await getEntry(entities, { type: 'watch', build });
  const runCount = build ? await countRunsOfBuild(entities, build) : 0;
  const changedAt = fresh.length === 0 && watch?.runCount === runCount ? watch.changedAt : now;
  const since = fresh.reduce((oldest, { createdAt }) => Math.min(oldest, createdAt), watch?.since ?? now);
  const sendAtMs = sendTimeMs(changedAt, since, settings.VTS_NOTIFY_QUIET_MINUTES);
  if (now >= sendAtMs) {
    const all = [...fresh, ...(await listWaiting(entities, build))];
    return [...new Map(all.map((waiting) => [waiting.id, waiting])).values()];
  }
  const dueAt = Math.min(sendAtMs, now + LOOK_EVERY_MS);
  await entities.put([outboxEntity({ type: 'watch', build, runCount, changedAt, since, dueAt })]);
  // They come due again by themselves in the end, in case a query that lags should miss one.
  await entities.put(fresh.map((waiting) => outboxEntity({ ...waiting, dueAt: waiting.createdAt + MAX_WAIT_MS })));
  return undefined;
}
