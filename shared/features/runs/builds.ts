// The builds to choose from in a comparison.
import pMap from 'p-map';
import { Build } from '../../model/api/compare';
import type { Page, PageQuery } from '../../model/api/endpoint';
import { pickFields } from '../../model/api/pick';
import { buildNameOf, type Run } from '../../model/run';
import { isoTimeOf } from '../../model/upload';
import type { Entity } from '../../platform/entities';
import type { EntityStore } from '../../storage/entity-store';
import { cursorOf, positionOf, toPage } from '../../storage/paging';
import {
  buildEntity,
  buildIdOf,
  deleteBuild,
  getBuild,
  scanBuilds,
  type BuildRow,
  type StoredBuild,
} from './store/build';
import { scanRuns, type RunQuery } from './store/test-run';

const FILTERS = ['branch', 'target', 'type'] as const;
/** No index both filters and orders builds, so a request looks through this many builds, or runs of a module. */
const MAX_SCANNED = 1000;
const SCAN_BATCH = 200;
/** As a rule the first run that is found is the one looked for. */
const RUNS_PER_LOOK = 4;
const CONCURRENT_LOOKS = 16;

type BuildQuery = Partial<Pick<Build, (typeof FILTERS)[number]>> & PageQuery & { module?: string };

function buildOf(run: Run): StoredBuild {
  const { branch, target, type } = run;
  return { build: buildNameOf(run), branch, target, type, startedAt: isoTimeOf(run.startedAt) };
}

function distinctBuilds(runs: readonly Run[]): StoredBuild[] {
  const named = runs.filter(buildNameOf).map(buildOf);
  return [...new Map(named.map((build) => [buildIdOf(build), build])).values()];
}

export function buildEntities(runs: readonly Run[]): Entity[] {
  return distinctBuilds(runs).map(buildEntity);
}

/** Takes off the list those builds of deleted runs that have no run left. */
export async function forgetBuilds(entities: EntityStore, deleted: readonly Run[]): Promise<void> {
  for (const build of distinctBuilds(deleted)) {
    if (!(await hasRunOf(entities, build))) await deleteBuild(entities, build);
  }
}

/** For a migration: lists a build that has runs, unless it is listed at a later time already. */
export async function restoreBuild(entities: EntityStore, build: StoredBuild): Promise<void> {
  const listed = await getBuild(entities, build);
  const isMissing = listed ? listed.startedAt < build.startedAt : await hasRunOf(entities, build);
  if (isMissing) await entities.put([buildEntity(build)]);
}

/** An index matches on any device and holds no empty value, so each run that it finds is checked. */
async function hasRunOf(entities: EntityStore, build: StoredBuild, within?: RunQuery): Promise<boolean> {
  const query = { ...within, branch: build.branch || undefined, target: build.target || undefined, type: build.type };
  for (const name of [{ build: build.build }, { testBuild: build.build }]) {
    for await (const run of scanRuns(entities, { ...query, ...name }, RUNS_PER_LOOK)) {
      if (buildIdOf(buildOf(run)) === buildIdOf(build)) return true;
    }
  }
  return false;
}

async function* buildsOfRuns(entities: EntityStore, query: RunQuery): AsyncGenerator<BuildRow> {
  for await (const run of scanRuns(entities, query, SCAN_BATCH)) yield { position: run.id, build: buildOf(run) };
}

/** The last tested first. */
export async function listBuilds(entities: EntityStore, query: BuildQuery): Promise<Page<Build>> {
  const { module, limit, cursor, ...filter } = query;
  const after = positionOf(cursor) ?? '';
  const rows =
    module === undefined
      ? scanBuilds(entities, after, FILTERS.some((field) => field in filter) ? SCAN_BATCH : limit + 1)
      : buildsOfRuns(entities, { ...filter, module, afterId: after });
  const found = new Map<string, BuildRow>();
  let scanned = 0;
  let stoppedAt: string | undefined;
  for await (const row of rows) {
    const { build } = row;
    const isWanted = build.build !== '' && FILTERS.every((field) => (filter[field] ?? build[field]) === build[field]);
    if (isWanted && !found.has(buildIdOf(build))) found.set(buildIdOf(build), row);
    if (++scanned === MAX_SCANNED) stoppedAt = cursorOf(row.position);
    if (stoppedAt || found.size > limit) break;
  }
  const { items, nextCursor = stoppedAt } = toPage(
    [...found.values()],
    limit,
    ({ build }) => pickFields(Build, build),
    ({ position }) => position,
  );
  if (module === undefined || after === '') return { items, nextCursor };
  // A module's builds are read from its runs, so one with a run before the cursor was on an earlier page.
  const wasListed = (build: Build) => hasRunOf(entities, build, { module, untilId: after });
  const repeats = await pMap(items, wasListed, { concurrency: CONCURRENT_LOOKS });
  return { items: items.filter((_, at) => !repeats[at]), nextCursor };
}
