// Brings a variant's history up to date, as `rules/replay-plan.ts` plans it.
import pMap from 'p-map';
import type { Variant } from '../../../model/run';
import { type RunQuery, buildOrder, findRuns, groupByBuild, type StoredRun } from '../../runs';
import { EMPTY_TABLE } from '../rules/case-table';
import type { VariantHistory } from '../rules/module-state';
import {
  buildsToRead,
  checkpointAfter,
  mayResume,
  planRestart,
  planResume,
  type ReplayPlan,
  runsAfterCheckpoint,
} from '../rules/replay-plan';
import { addTable, readTable } from '../store/module-state';
import { applyBuild } from './apply-build';
import type { ModuleWork, NamedTable } from './work';

/** A run that is later than this many builds, which is rare, costs a replay of the whole variant. */
const BUILDS_KEPT = 30;
const CONCURRENT_QUERIES = 8;

/** Postsubmit runs of one variant. */
export interface VariantRuns {
  variant: Variant;
  added: StoredRun[];
  deleted: StoredRun[];
  expired: StoredRun[];
  /** Their uploads were read again, so no state that was worked out from them is kept. */
  reread: StoredRun[];
}

/** There is no history when no run is left, and a newest table only if one was made. */
export async function replayVariant(
  work: ModuleWork,
  before: VariantHistory | undefined,
  runs: VariantRuns,
): Promise<{ history?: VariantHistory; newest?: NamedTable }> {
  const history = before && { ...before, checkpoint: checkpointAfter(before, runs.expired) };
  if (runs.added.length + runs.deleted.length + runs.reread.length === 0) return { history };
  const plan = await readPlan(work, history, runs);

  const builds = [...plan.kept];
  const base = builds.at(-1);
  let newest: NamedTable = base
    ? { table: await readTable(work.services.entities, base.table), names: base.names }
    : { table: EMPTY_TABLE };
  const replayed = groupByBuild(plan.runs, plan.kept).sort(buildOrder(plan.ordering));
  for (const [at, build] of replayed.entries()) {
    const { state, ...table } = await applyBuild(work, newest, build);
    newest = table;
    if (at >= replayed.length - BUILDS_KEPT) builds.push({ ...state, table: addTable(work.blocks, table.table) });
    await work.blocks.drain();
  }
  if (builds.length === 0) return {};
  const { variant } = runs;
  return {
    history: { variant, ordering: plan.ordering, builds: builds.slice(-BUILDS_KEPT), checkpoint: history?.checkpoint },
    newest,
  };
}

async function readPlan(
  { services, module }: ModuleWork,
  history: VariantHistory | undefined,
  { variant, added, deleted, reread }: VariantRuns,
): Promise<ReplayPlan<StoredRun>> {
  const readRuns = (query?: RunQuery) => findRuns(services.entities, { module, variant, type: 'postsubmit', ...query });
  const readBuilds = async (queries: RunQuery[]) =>
    (await pMap(queries, (query) => readRuns(query), { concurrency: CONCURRENT_QUERIES })).flat();

  if (history && reread.length === 0 && mayResume(history, added, deleted)) {
    const ofAddedBuilds = await readBuilds(buildsToRead(history, added));
    const resume = planResume(history, added, ofAddedBuilds);
    if (resume) {
      const later = await readBuilds(resume.laterKeys.map((buildKey) => ({ buildKey })));
      const runs = runsAfterCheckpoint(history, [...ofAddedBuilds, ...later]);
      return { kept: resume.kept, runs, ordering: history.ordering };
    }
  }
  return planRestart(history, await readRuns());
}
