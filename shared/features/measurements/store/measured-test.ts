// A module's series and coverage trends. The entity is a root of its own, so that it never competes with ingest for
// the module's group, and it holds little but a version and a pointer to immutable blocks.
import type { Page, PageQuery } from '../../../model/api/endpoint';
import { MeasuredTest } from '../../../model/api/performance';
import { pickFields } from '../../../model/api/pick';
import { variantKey, type CoverageTotals, type Variant } from '../../../model/run';
import type { Entity, EntityReader } from '../../../platform/entities';
import type { BlockWriter } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { Kind } from '../../../storage/kind';
import type { RunOfBuild } from '../../runs';
import { addList, readList } from './lists';

/** No more of a run than places it among the builds. */
export function refOf(run: RunOfBuild): RunOfBuild {
  const { id, startedAt, receivedAt, build, systemBuild, testBuild, suiteVersion, builtAt, invocation } = run;
  const ofBuild = { build, systemBuild, testBuild, suiteVersion, builtAt, invocation };
  return { id, startedAt, receivedAt, ...ofBuild, uploadIds: run.uploadIds.slice(0, 1) };
}

/** One variant's part. `series`, `segments` and `coverage` are the blocks of lists. */
export interface Track {
  variant: Variant;
  /** How the IDs of its series end, where that does not follow from its variant. */
  idSuffix?: string;
  series?: string;
  segments?: string;
  seriesCount: number;
  regressionCount: number;
  stoppedCount: number;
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
  /** The block that lists them. */
  tracks?: string;
  summary: {
    name: string;
    seriesCount: number;
    regressionCount: number;
    stoppedCount: number;
    coverage?: CoverageTotals;
  };
}

export const MEASURED_TESTS = new Kind<string, Stored, { has: string[] }>('MeasuredTest', (module) => [module]);

/** A module that has measured nothing is at version 0. */
export async function getMeasuredTest(reader: EntityReader, module: string): Promise<Omit<Stored, 'summary'>> {
  return (await MEASURED_TESTS.get(reader, module)) ?? { version: 0, exclusions: [], digestedVersion: 0 };
}

export async function withTracks(entities: EntityStore, stored: Omit<Stored, 'summary'>): Promise<MeasuredState> {
  return { ...stored, tracks: await readList<Track>(entities, stored.tracks) };
}

export async function getTracks(entities: EntityStore, module: string): Promise<readonly Track[]> {
  return readList<Track>(entities, (await getMeasuredTest(entities, module)).tracks);
}

export function findTrack(tracks: readonly Track[], variant: Variant): Track | undefined {
  return tracks.find((track) => variantKey(track.variant) === variantKey(variant));
}

export function measuredTestEntity(module: string, state: MeasuredState, blocks: BlockWriter): Entity {
  const { version, tracks, exclusions, digestedVersion, digestDueAt } = state;
  const sum = (field: Extract<keyof Track, `${string}Count`>) =>
    tracks.reduce((total, track) => total + track[field], 0);
  const [latest] = tracks.flatMap((track) => track.latestCoverage ?? []).sort((a, b) => b.startedAt - a.startedAt);
  const summary = {
    name: module,
    seriesCount: sum('seriesCount'),
    regressionCount: sum('regressionCount'),
    stoppedCount: sum('stoppedCount'),
    coverage: latest?.totals,
  };
  const has = [summary.seriesCount > 0 && 'performance', latest && 'coverage', tracks.length > 0 && 'any'];
  const document = { version, tracks: addList(blocks, tracks), exclusions, digestedVersion, digestDueAt, summary };
  return MEASURED_TESTS.entity(module, document, { has: has.filter((name) => typeof name === 'string') }, digestDueAt);
}

export function listMeasuredTests(
  entities: EntityStore,
  { has = 'any', ...page }: PageQuery & { has?: string },
): Promise<Page<MeasuredTest>> {
  return MEASURED_TESTS.page(entities, { equal: { has } }, page, ({ summary }) => pickFields(MeasuredTest, summary));
}

/** The modules whose daily digest is due. */
export async function listDueDigests(entities: EntityStore, nowMs: number, limit: number): Promise<string[]> {
  return (await MEASURED_TESTS.listDue(entities, nowMs, limit)).map(({ document }) => document.summary.name);
}
