// Brings a variant's history up to date, as `rules/replay-plan.ts` plans it.
import { buildOrder, groupByBuild } from '../../runs';
import { EMPTY_TABLE } from '../rules/case-table';
import type { VariantHistory } from '../rules/module-state';
import { checkpointAfter } from '../rules/replay-plan';
import { addTable, readTable } from '../store/module-state';
import { applyBuild } from './apply-build';
import { readPlan } from './read-plan';
import type { ModuleWork, NamedTable, VariantRuns } from './work';

/** A run that is later than this many builds, which is rare, costs a replay of the whole variant. */
const BUILDS_KEPT = 30;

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
  const recent = builds
    .slice(-BUILDS_KEPT)
    .map((build) => (build.runIds && build !== builds.at(-1) ? { ...build, runIds: undefined } : build));
  return {
    history: { variant, ordering: plan.ordering, builds: recent, checkpoint: history?.checkpoint },
    newest,
  };
}
