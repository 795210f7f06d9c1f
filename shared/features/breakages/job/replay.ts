// Brings a variant's history up to date. The state after each of its recent builds is kept, so a run is taken in by
// replaying from the build before its own, and the result is the same in whatever order runs arrive.
import pMap from 'p-map';
import { buildKey, type Variant } from '../../../model/run';
import { digestOf } from '../../../storage/keys';
import { allDocuments } from '../../../storage/paging';
import { buildOrder, groupByBuild, isLater, isNumbered, type StoredRun, testKey, variantFilter } from '../../runs';
import { EMPTY_TABLE } from '../rules/case-table';
import type { BuildState, VariantHistory } from '../rules/module-state';
import { addTable, readTable } from '../store/module-state';
import { applyBuild, type NamedTable } from './apply-build';
import type { ModuleWork } from './work';

/** A run that is later than this many builds, which is rare, costs a replay of the whole variant. */
const BUILDS_KEPT = 30;
const CONCURRENT_QUERIES = 8;

/** Postsubmit runs of one variant. */
export interface VariantChanges {
  variant: Variant;
  added: StoredRun[];
  deleted: StoredRun[];
  expired: StoredRun[];
}

export interface Replayed {
  /** Undefined when no run is left. */
  history?: VariantHistory;
  /** The newest table, if it was made just now. */
  newest?: NamedTable;
}

/** The builds that stay as they are, and the runs that come after them. */
interface Plan {
  kept: BuildState[];
  runs: StoredRun[];
  numbered: boolean;
}

export async function replayVariant(
  work: ModuleWork,
  before: VariantHistory | undefined,
  { variant, added, deleted, expired }: VariantChanges,
): Promise<Replayed> {
  const history = before && { ...before, seal: sealAfter(before, expired) };
  if (added.length + deleted.length === 0) return { history };
  const canResume = history && deleted.length === 0 && (!history.numbered || added.every(isNumbered));
  const plan = (canResume && (await planResume(work, history, added))) || (await planRestart(work, variant, history));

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
  return {
    history: { variant, numbered: plan.numbered, builds: builds.slice(-BUILDS_KEPT), seal: history?.seal },
    newest,
  };
}

function readRuns({ services, module }: ModuleWork, variant: Variant, key?: string): Promise<StoredRun[]> {
  const equal = { variant: variantFilter(variant), type: 'postsubmit', ...(key && { buildKey: digestOf(key) }) };
  return allDocuments(services.entities, { kind: 'TestRun', ancestor: testKey(module), equal });
}

/** Undefined if the new runs reach back further than the builds that are kept. */
async function planResume(work: ModuleWork, history: VariantHistory, added: StoredRun[]): Promise<Plan | undefined> {
  const { variant, builds, numbered } = history;
  const readBuilds = async (keys: string[]) =>
    (await pMap(new Set(keys), (key) => readRuns(work, variant, key), { concurrency: CONCURRENT_QUERIES })).flat();
  const order = buildOrder(numbered);
  const touchedKeys = new Set(added.map(buildKey));
  const touched = await readBuilds([...touchedKeys]);
  const [earliest] = groupByBuild(touched).sort(order);
  const first = builds.findIndex((build) => touchedKeys.has(build.key) || (earliest && order(build, earliest) > 0));
  const kept = first < 0 ? builds : builds.slice(0, first);
  if (kept.length <= Math.max(sealIndex(history), 0)) return undefined;

  const others = builds.slice(kept.length).filter(({ key }) => !touchedKeys.has(key));
  const runs = [...touched, ...(await readBuilds(others.map(({ key }) => key)))];
  return { kept, runs: afterSeal(history.seal, numbered, runs), numbered };
}

async function planRestart(work: ModuleWork, variant: Variant, history?: VariantHistory): Promise<Plan> {
  const runs = await readRuns(work, variant);
  const seal = history?.seal;
  const numbered = runs.every(isNumbered) && (!seal || history.numbered);
  const kept = seal ? [...history.builds.slice(0, Math.max(sealIndex(history), 0)), seal] : [];
  return { kept, runs: afterSeal(seal, numbered, runs), numbered };
}

/** -1 if there is no seal, or it is older than the builds that are kept. */
function sealIndex({ builds, seal }: VariantHistory): number {
  return builds.findIndex(({ table }) => table === seal?.table);
}

/** A build that is still being tested when its first runs expire goes on as if it were a new one. */
function afterSeal(seal: BuildState | undefined, numbered: boolean, runs: StoredRun[]): StoredRun[] {
  if (!seal) return runs;
  const order = buildOrder(numbered);
  return groupByBuild(runs).flatMap((build) => {
    if (build.key === seal.key) return build.runs.filter(({ startedAt }) => startedAt > seal.lastStartedAt);
    return isLater(order, build, seal) ? build.runs : [];
  });
}

/** Expired runs cannot be read again, so the seal moves to the first kept state that has taken all of them in. */
function sealAfter(history: VariantHistory, expired: StoredRun[]): BuildState | undefined {
  const { builds, seal, numbered } = history;
  const indexes = groupByBuild(afterSeal(seal, numbered, expired)).map((build) => {
    const index = builds.findLastIndex(({ key }) => key === build.key);
    return index < 0 && isLater(buildOrder(numbered), builds[0]!, build) ? 0 : index;
  });
  return builds[indexes.reduce((last, index) => Math.max(last, index), sealIndex(history))] ?? seal;
}
