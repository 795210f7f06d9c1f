// A module's series and coverage trends. The entity is a root of its own, so that it never competes with ingest for
// the module's group, and it holds little but a version and a pointer to immutable blocks.
import type { Page, PageQuery } from '../../../model/api/endpoint';
import type { MeasuredTest } from '../../../model/api/performance';
import type { NotificationDraft } from '../../../model/notification';
import { variantKey, type CoverageTotals, type Variant } from '../../../model/run';
import type { Entity, EntityReader, Key } from '../../../platform/entities';
import { BlockWriter } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { digestOf, keyName } from '../../../storage/keys';
import { pageByKey } from '../../../storage/paging';
import type { Services } from '../../../storage/services';
import { putNotifications, withdrawNotification } from '../../notifications';
import type { RunOfBuild } from '../../runs';
import { addList, readList } from './lists';

const KIND = 'MeasuredTest';

/** No more of a run than places it among the builds. */
export function refOf({ id, startedAt, build, systemBuild, testBuild, uploadIds }: RunOfBuild): RunOfBuild {
  return { id, startedAt, build, systemBuild, testBuild, uploadIds: uploadIds.slice(0, 1) };
}

/** One variant's part. `series`, `segments` and `coverage` are the blocks of lists. */
export interface Track {
  variant: Variant;
  series?: string;
  segments?: string;
  seriesCount: number;
  regressionCount: number;
  coverage?: string;
  latestCoverage?: { startedAt: number; totals: CoverageTotals };
}

export interface MeasuredState {
  version: number;
  tracks: readonly Track[];
  exclusions: string[];
  /** The version that the last digest covered. */
  digestedVersion: number;
  /** Milliseconds since the epoch. Absent while there is nothing to say. */
  digestDueAt?: number;
}

interface Stored extends Omit<MeasuredState, 'tracks'> {
  tracks?: string;
  summary: MeasuredTest;
}

function keyOf(module: string): Key {
  return [KIND, keyName(module)];
}

async function getStored(reader: EntityReader, module: string): Promise<Stored | undefined> {
  return (await reader.get<Stored>([keyOf(module)]))[0]?.document;
}

export async function getMeasuredState(
  entities: EntityStore,
  module: string,
): Promise<MeasuredState & { block?: string }> {
  const stored = await getStored(entities, module);
  if (!stored) return { version: 0, tracks: [], exclusions: [], digestedVersion: 0 };
  const { summary, tracks, ...state } = stored;
  return { ...state, block: tracks, tracks: await readList<Track>(entities, tracks) };
}

export async function getExclusions(entities: EntityStore, module: string): Promise<string[]> {
  return (await getStored(entities, module))?.exclusions ?? [];
}

export function findTrack(tracks: readonly Track[], variant: Variant): Track | undefined {
  return tracks.find((track) => variantKey(track.variant) === variantKey(variant));
}

export interface StateChange extends Partial<Omit<MeasuredState, 'version'>> {
  notifications?: NotificationDraft[];
  /** The IDs of notifications to take back. */
  withdrawn?: string[];
}

/**
 * Runs `change` outside any transaction, and stores its answer as the next version along with its notifications. If
 * another writer came first, it is run again on that one's state. It returns undefined to leave the state be.
 */
export async function changeMeasuredState(
  services: Services,
  module: string,
  change: (state: MeasuredState, blocks: BlockWriter) => Promise<StateChange | undefined>,
): Promise<void> {
  async function attempt(): Promise<boolean> {
    const blocks = new BlockWriter(services);
    const state = await getMeasuredState(services.entities, module);
    const changed = await change(state, blocks);
    if (!changed) return true;
    const entity = entityOf(module, { ...state, ...changed, version: state.version + 1 }, blocks);
    await blocks.flush();
    return services.entities.transact(async (transaction) => {
      if (((await getStored(transaction, module))?.version ?? 0) !== state.version) return false;
      for (const id of changed.withdrawn ?? []) await withdrawNotification(transaction, { module, id });
      await putNotifications(services, transaction, changed.notifications ?? []);
      transaction.put([entity]);
      return true;
    });
  }
  while (!(await attempt()));
}

function entityOf(module: string, state: MeasuredState, blocks: BlockWriter): Entity<Stored> {
  const { version, tracks, exclusions, digestedVersion, digestDueAt } = state;
  const sum = (field: 'seriesCount' | 'regressionCount') => tracks.reduce((total, track) => total + track[field], 0);
  const [latest] = tracks.flatMap((track) => track.latestCoverage ?? []).sort((a, b) => b.startedAt - a.startedAt);
  const summary = {
    name: module,
    seriesCount: sum('seriesCount'),
    regressionCount: sum('regressionCount'),
    coverage: latest?.totals,
  };
  const has = [summary.seriesCount > 0 && 'performance', latest && 'coverage', tracks.length > 0 && 'any'];
  const due = digestDueAt !== undefined && { due: `${new Date(digestDueAt).toISOString()}-${digestOf(module)}` };
  return {
    key: keyOf(module),
    indexed: { has: has.filter((name) => typeof name === 'string'), ...due },
    document: { version, tracks: addList(blocks, tracks), exclusions, digestedVersion, digestDueAt, summary },
  };
}

export function listMeasuredTests(
  entities: EntityStore,
  { has = 'any', ...page }: PageQuery & { has?: string },
): Promise<Page<MeasuredTest>> {
  return pageByKey<Stored, MeasuredTest>(
    entities,
    { kind: KIND, equal: { has } },
    page,
    ({ document }) => document!.summary,
  );
}

/** The modules whose digest is due. */
export async function listDueDigests(entities: EntityStore, now: number, limit: number): Promise<string[]> {
  const before = new Date(now).toISOString();
  const rows = await entities.querySorted<Stored>({ kind: KIND, orderBy: 'due', before, limit });
  return rows.map(({ document }) => document!.summary.name);
}
