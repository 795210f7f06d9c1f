// The builds to choose from. A plan run names its build; a run outside any gets a Build entity, so that an ingest
// writes one entity for either and not both.
import pMap from 'p-map';
import type { Build } from '../../../model/api/compare';
import type { Page, PageQuery } from '../../../model/api/endpoint';
import { compareText } from '../../../model/lists';
import { buildNameOf, type Tested } from '../../../model/plan';
import type { Run } from '../../../model/run';
import { isoTimeOf } from '../../../model/upload';
import type { Entity, IndexedValue, Key, KeyQuery } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { digestOf, indexable, invertedTime } from '../../../storage/keys';
import { cursorOf, positionOf, scan, toPage } from '../../../storage/paging';
import { listRuns, runKey, testKey } from '../../runs';
import { planRunKey, type PlanPart } from './part';

type BuildFilter = Partial<Pick<Build, 'branch' | 'target' | 'type'>>;

/** `order` sorts newest first. */
interface Sighting {
  order: string;
  build: Build;
}

/** Rows read for each build that is asked for, since a build has a row for each ABI or plan. */
const ROWS_PER_BUILD = 4;
const MAX_ROWS = 1000;
/** As a rule the first run settles whether a build has any. */
const RUNS_PER_LOOK = 10;
const CONCURRENT_LOOKUPS = 16;

function buildOf(tested: Tested, startedAt: string): Build {
  const { branch, target, type } = tested;
  return { build: buildNameOf(tested), branch, target, type, startedAt };
}

function identityOf({ build, branch, target, type }: Build): string {
  return digestOf(build, branch, target, type);
}

function keyOf(run: Run): Key {
  return ['Build', identityOf(buildOf(run, ''))];
}

function oneOfEachBuild(runs: readonly Run[]): Run[] {
  return [...new Map(runs.filter(buildNameOf).map((run) => [keyOf(run)[1], run])).values()];
}

export function buildEntities(runs: readonly Run[]): Entity<Build>[] {
  return oneOfEachBuild(runs.filter(({ plan }) => !plan)).map((run) => ({
    key: keyOf(run),
    indexed: { order: `${invertedTime(run.startedAt)}-${keyOf(run)[1]}` },
    document: buildOf(run, isoTimeOf(run.startedAt)),
  }));
}

/** Takes off the list those builds of deleted runs that have no run left. */
export async function forgetBuilds(entities: EntityStore, deleted: readonly Run[]): Promise<void> {
  for (const run of oneOfEachBuild(deleted)) {
    if (!(await hasRunOfBuild(entities, run))) await entities.delete([keyOf(run)]);
  }
}

/** No index tells an empty branch or target from any other, so each run that is found is looked at. */
async function hasRunOfBuild(entities: EntityStore, run: Run): Promise<boolean> {
  const { branch, target, type, build, testBuild } = run;
  const equal = equalityOf({ branch, target, type, ...(build ? { build } : { testBuild }) });
  for await (const { document } of scan<Run>(entities, { kind: 'TestRun', equal }, RUNS_PER_LOOK)) {
    if (keyOf(document!)[1] === keyOf(run)[1]) return true;
  }
  return false;
}

/** The equality filters for those of `values` that are given. */
export function equalityOf(values: Record<string, string | undefined>): Record<string, IndexedValue> {
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) => (value ? [[name, indexable(value)]] : [])),
  );
}

export async function listBuilds(
  entities: EntityStore,
  { module, limit, cursor, ...filter }: BuildFilter & PageQuery & { module?: string },
): Promise<Page<Build>> {
  const rows = Math.min(limit * ROWS_PER_BUILD, MAX_ROWS);
  const after = indexable(positionOf(cursor) ?? '');
  const sources = await Promise.all(
    module === undefined
      ? [sightingsInPlans(entities, filter, after, rows), sightingsOutsidePlans(entities, after, rows)]
      : [sightingsInModule(entities, module, filter, cursor, rows)],
  );
  // Past the end of a source that has more, another's rows might be out of order.
  const [end] = sources.flatMap((source) => (source.length >= rows ? source.at(-1)!.order : [])).sort();
  const seen = new Set<string>();
  const isFirst = (identity: string) => !seen.has(identity) && seen.add(identity);
  const isWanted = (build: Build) =>
    build.build !== '' &&
    (['branch', 'target', 'type'] as const).every((field) => (filter[field] ?? build[field]) === build[field]);
  const found = sources
    .flat()
    .sort((left, right) => compareText(left.order, right.order))
    .filter(({ order, build }) => order <= (end ?? order) && isWanted(build) && isFirst(identityOf(build)));
  const { items, nextCursor = end && cursorOf(end) } = toPage(
    found,
    limit,
    ({ build }) => build,
    ({ order }) => order,
  );
  const isRepeat = await pMap(items, (build) => after !== '' && wasListed(entities, build, after, module), {
    concurrency: CONCURRENT_LOOKUPS,
  });
  return { items: items.filter((_, at) => !isRepeat[at]), nextCursor };
}

/** Whether a row of the build lies at or before the position `until`, and so put it on an earlier page. */
async function wasListed(entities: EntityStore, build: Build, until: string, module?: string): Promise<boolean> {
  const { branch, target, type } = build;
  const equal = equalityOf({ branch, target, type });
  const identity = identityOf(build);
  // An equality filter matches any device, and cannot ask for an empty value.
  async function hasRow<Row>(query: Omit<KeyQuery, 'limit'>, buildOfRow: (row: Row) => Build) {
    for await (const { document } of scan<Row>(entities, query, ROWS_PER_BUILD)) {
      if (identityOf(buildOfRow(document!)) === identity) return true;
    }
    return false;
  }
  const named = (field: string) => ({ ...equal, ...equalityOf({ [field]: build.build }) });
  if (module !== undefined) {
    const runs = { kind: 'TestRun', ancestor: testKey(module), before: runKey(module, `${until}~`) };
    const hasRun = (field: string) => hasRow<Run>({ ...runs, equal: named(field) }, (run) => buildOf(run, ''));
    return (await hasRun('build')) || hasRun('testBuild');
  }
  const [outside] = await entities.get([['Build', identity]]);
  if (outside && String(outside.indexed!.order) <= until) return true;
  return hasRow({ kind: 'PlanPart', equal: named('buildName'), before: planRunKey(`${until}~`) }, buildOfPart);
}

/** A suite result has no cases to compare, and so names no build. */
function buildOfPart({ summary }: PlanPart): Build {
  const build = buildOf(summary, summary.startedAt);
  return summary.modulesFailed === undefined ? { ...build, build: '' } : build;
}

async function sightingsInPlans(entities: EntityStore, filter: BuildFilter, after: string, limit: number) {
  const query = { kind: 'PlanPart', equal: equalityOf(filter), after: after ? planRunKey(`${after}~`) : undefined };
  const parts = await entities.query<PlanPart>({ ...query, limit });
  return parts.map(({ document }): Sighting => ({ order: document!.summary.id, build: buildOfPart(document!) }));
}

async function sightingsOutsidePlans(entities: EntityStore, after: string, limit: number): Promise<Sighting[]> {
  const builds = await entities.querySorted<Build>({ kind: 'Build', orderBy: 'order', after, limit });
  return builds.map(({ indexed, document }) => ({ order: String(indexed!.order), build: document! }));
}

async function sightingsInModule(
  entities: EntityStore,
  module: string,
  filter: BuildFilter,
  cursor: string | undefined,
  limit: number,
): Promise<Sighting[]> {
  const sightingOf = (run: Run) => ({ order: run.id, build: buildOf(run, isoTimeOf(run.startedAt)) });
  return (await listRuns(entities, module, { ...filter, cursor, limit }, sightingOf)).items;
}
