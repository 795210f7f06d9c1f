// Brings a variant's history up to date, as `rules/replay-plan.ts` plans it.
import pMap from 'p-map';
import { buildKey, type Variant } from '../../../model/run';
import { buildOrder, findRuns, groupByBuild, type StoredRun } from '../../runs';
import { EMPTY_TABLE } from '../rules/case-table';
import type { VariantHistory } from '../rules/module-state';
import {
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
}

/** There is no history when no run is left, and a newest table only if one was made. */
export async function replayVariant(
  work: ModuleWork,
  before: VariantHistory | undefined,
  runs: VariantRuns,
): Promise<{ history?: VariantHistory; newest?: NamedTable }> {
  const history = before && { ...before, checkpoint: checkpointAfter(before, runs.expired) };
  if (runs.added.length + runs.deleted.length === 0) return { history };
  const plan = await readPlan(work, history, runs);

  const builds = [...plan.kept];
  const base = builds.at(-1);
  let newest: NamedTable = base
    ? { table: await readTable(work.services.entities, base.table), names: base.names }
    : { table: EMPTY_TABLE };
  const replayed = groupByBuild(plan.runs).sort(buildOrder(plan.numbered));
  for (const [at, build] of replayed.entries()) {
    const { state, ...table } = await applyBuild(work, newest, build);
    newest = table;
    if (at >= replayed.length - BUILDS_KEPT) builds.push({ ...state, table: addTable(work.blocks, table.table) });
    await work.blocks.drain();
  }
  if (builds.length === 0) return {};
  const { variant } = runs;
  return {
    history: { variant, numbered: plan.numbered, builds: builds.slice(-BUILDS_KEPT), checkpoint: history?.checkpoint },
    newest,
  };
}

async function readPlan(
  { services, module }: ModuleWork,
  history: VariantHistory | undefined,
  { variant, added, deleted }: VariantRuns,
): Promise<ReplayPlan<StoredRun>> {
  const readRuns = (key?: string) =>
    findRuns(services.entities, { module, variant, type: 'postsubmit', buildKey: key });
  const readBuilds = async (keys: string[]) =>
    (await pMap(new Set(keys), (key) => readRuns(key), { concurrency: CONCURRENT_QUERIES })).flat();

  if (history && mayResume(history, added, deleted)) {
    const ofAddedBuilds = await readBuilds(added.map(buildKey));
    const resume = planResume(history, added, ofAddedBuilds);
    if (resume) {
      const runs = runsAfterCheckpoint(history, [...ofAddedBuilds, ...(await readBuilds(resume.laterKeys))]);
      return { kept: resume.kept, runs, numbered: history.numbered };
    }
  }
  return planRestart(history, await readRuns());
}
