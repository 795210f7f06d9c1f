// Reads the runs that a variant's replay needs, as `rules/replay-plan.ts` plans it.
import pMap from 'p-map';
import { buildKey } from '../../../model/run';
import { buildOrder, findRuns, getRuns, orderingOf, placeOfRun, type RunQuery, type StoredRun } from '../../runs';
import { newestBuild, type BuildState, type VariantHistory } from '../rules/module-state';
import { BUILDS_IN_STRIP } from '../rules/module-summary';
import {
  buildsToRead,
  mayResume,
  planRestart,
  planResume,
  type ReplayPlan,
  runsAfterCheckpoint,
} from '../rules/replay-plan';
import { readRecords } from '../store/module-state';
import { NotRoutine } from './routine';
import type { ModuleWork, VariantRuns } from './work';

const CONCURRENT_QUERIES = 8;

/** Gives the runs of one build, or with an empty query those of the whole variant. */
type RunReader = (query: Pick<RunQuery, 'build' | 'buildKey'>) => Promise<StoredRun[]>;

export async function readPlan(
  work: ModuleWork,
  history: VariantHistory | undefined,
  runs: VariantRuns,
): Promise<ReplayPlan<StoredRun>> {
  const { services, module, isRoutine } = work;
  const readRuns: RunReader = isRoutine
    ? (query) => readKnownRuns(work, history, runs, query)
    : (query) => findRuns(services.entities, { module, variant: runs.variant, type: 'postsubmit', ...query });
  const resumed = history && (await readResume(history, runs, readRuns));
  if (resumed && (runs.deleted.length === 0 || (await isLongEnough(work, resumed.kept)))) return resumed;
  return planRestart(history, await readRuns({}));
}

async function readResume(history: VariantHistory, { added, deleted, reread }: VariantRuns, readRuns: RunReader) {
  if (reread.length > 0 || !mayResume(history, added, deleted)) return undefined;
  const readBuilds = async (queries: RunQuery[]) =>
    (await pMap(queries, (query) => readRuns(query), { concurrency: CONCURRENT_QUERIES })).flat();
  const ofAddedBuilds = await readBuilds(buildsToRead(history, added));
  const resume = planResume(history, added, ofAddedBuilds, deleted);
  if (!resume) return undefined;
  const later = await readBuilds(resume.laterKeys.map((buildKey) => ({ buildKey })));
  const runs = runsAfterCheckpoint(history, [...ofAddedBuilds, ...later]);
  const { ordering } = history;
  // The deleted run may have been the only one to give its build's date.
  const hasLostDate = deleted.length > 0 && ordering.by === 'date' && orderingOf(runs.map(placeOfRun)).by === 'start';
  return hasLostDate ? undefined : { kept: resume.kept, runs, ordering };
}

/** Each deleted build shortens the kept history, and only a restart brings older builds back into it. */
async function isLongEnough(work: ModuleWork, kept: BuildState[]): Promise<boolean> {
  return kept.length >= BUILDS_IN_STRIP || (await areAllBuilds(work, kept));
}

async function areAllBuilds({ services }: ModuleWork, builds: BuildState[]): Promise<boolean> {
  return (await readRecords(services.entities, builds.at(-1)!.table)).newest === builds.length;
}

/**
 * Answers without a query, or throws `NotRoutine`. Each stored run has been taken in or has a task, so a build's runs
 * are those that its state names and those just added. One whose task has not been seen yet joins in a later update.
 */
async function readKnownRuns(
  work: ModuleWork,
  history: VariantHistory | undefined,
  { added, deleted, reread }: VariantRuns,
  query: Parameters<RunReader>[0],
): Promise<StoredRun[]> {
  const matches = (build: string, key: string) => (query.build ?? build) === build && (query.buildKey ?? key) === key;
  const known = history?.builds.filter(({ build, key }) => matches(build, key)) ?? [];
  const fresh = added.filter((run) => matches(run.build, buildKey(run)));
  if (reread.length > 0 || known.some(({ runIds }) => !runIds)) throw new NotRoutine();

  // A build that is no longer kept may have runs too.
  if (history && (query.buildKey === undefined || known.length === 0)) {
    const isNewest = (run: StoredRun) => buildOrder(history.ordering)(placeOfRun(run), newestBuild(history)) > 0;
    const isNew = query.buildKey !== undefined && history.ordering.by === 'version' && fresh.every(isNewest);
    if (!isNew && (history.checkpoint || !(await areAllBuilds(work, history.builds)))) throw new NotRoutine();
  }

  const changed = new Set([...added, ...deleted].map(({ id }) => id));
  const refs = known
    .flatMap(({ runIds }) => runIds!)
    .flatMap((id) => (changed.has(id) ? [] : { module: work.module, id }));
  const earlier = await getRuns(work.services.entities, refs);
  const isUnchanged = (run?: StoredRun): run is StoredRun => known.some(({ key }) => run && key === buildKey(run));
  if (!earlier.every(isUnchanged)) throw new NotRoutine();
  return [...earlier, ...fresh];
}
