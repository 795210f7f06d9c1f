import pMap from 'p-map';
import { groupBy } from '../../../model/lists';
import type { Key } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import type { Services } from '../../../storage/services';
import { getEntry, listWaiting, waitingEntity, watchEntity, watchKey, type Waiting, type Watch } from '../store/outbox';

/** A build that never stops reporting is told of all the same. */
const MAX_WAIT_MS = 2 * 3600_000;
const LOOK_EVERY_MS = 60_000;
const KEYS_PER_QUERY = 5000;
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
  const watch = await getEntry<Watch>(entities, watchKey(build));
  const runCount = build ? await countRuns(entities, build) : 0;
  const changedAt = fresh.length === 0 && watch?.runCount === runCount ? watch.changedAt : now;
  const since = fresh.reduce((oldest, { createdAt }) => Math.min(oldest, createdAt), watch?.since ?? now);
  const readyAt = Math.min(changedAt + Math.round(settings.VTS_NOTIFY_QUIET_MINUTES * 60_000), since + MAX_WAIT_MS);
  if (now >= readyAt) {
    const all = [...fresh, ...(await listWaiting(entities, build))];
    return [...new Map(all.map((waiting) => [waiting.id, waiting])).values()];
  }
  const dueAt = Math.min(readyAt, now + LOOK_EVERY_MS);
  await entities.put([watchEntity({ type: 'watch', build, runCount, changedAt, since, dueAt })]);
  // They come due again by themselves in the end, in case a query that lags should miss one.
  await entities.put(fresh.map((waiting) => waitingEntity({ ...waiting, dueAt: waiting.createdAt + MAX_WAIT_MS })));
  return undefined;
}

/** In every module, passing or not. Datastore bills a query for keys as one read. */
async function countRuns(entities: EntityStore, buildKey: string): Promise<number> {
  let count = 0;
  for (let after: Key | undefined; ;) {
    const keys = await entities.queryKeys({ kind: 'TestRun', equal: { buildKey }, after, limit: KEYS_PER_QUERY });
    count += keys.length;
    if (keys.length < KEYS_PER_QUERY) return count;
    after = keys.at(-1);
  }
}
