// Finds the runs that a reference such as `build:5341207` names.
import { Problem } from '../../model/errors';
import { buildNameOf, matchesVariant, variantKey, type Variant } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { cellsOf, getPlanRun, planRunIdsOfBuild, requirePlanRun, type PlanRun } from '../plans';
import { ownResults, targetKey } from '../plans/rules';
import { findRuns, getRuns, requireRun, type StoredRun } from '../runs';
import { requireUpload } from '../uploads';

type Scope = Partial<Variant> & { module?: string };

export interface Side {
  kind: string;
  runs: StoredRun[];
  /** The plan runs that the runs are of. */
  planRuns(): Promise<PlanRun[]>;
}

/** What a reference names has no results to compare, or not all of them. */
export class NoResults extends Problem {}

/** Throws `NotFound` if there is no such thing, and `NoResults` if it has no run within `scope`. */
export async function readSide(entities: EntityStore, reference: string, scope: Scope): Promise<Side> {
  const [, kind = '', id = ''] = /^([^:]+):(.*)$/s.exec(reference)!;
  const { runs, planRuns } = await READERS.get(kind)!(entities, id, scope);
  const inScope = runs.filter((run) => (scope.module ?? run.module) === run.module && matchesVariant(scope, run));
  if (inScope.length > 0) return { kind, runs: inScope, planRuns };
  const isNarrowed = Object.values(scope).some(Boolean);
  throw new NoResults(
    404,
    `There are no runs of ${JSON.stringify(reference)}${isNarrowed ? ' that match the filters' : ''}.`,
  );
}

type Reader = (entities: EntityStore, id: string, scope: Scope) => Promise<Omit<Side, 'kind'>>;

const ofRun: Reader = async (entities, id, { module }) => {
  if (module === undefined) throw new Problem(400, 'A run is found by its ID and its module, so give `module` too.');
  return { runs: [await requireRun(entities, module, id)], planRuns: async () => [] };
};

const ofPlanRun: Reader = async (entities, id, { module }) => {
  const planRun = await requirePlanRun(entities, id);
  const cells = cellsOf(planRun.invocations).filter((cell) => (module ?? cell.module) === cell.module);
  const runs = await getRuns(
    entities,
    cells.flatMap(({ attempts }) => attempts),
  );
  return { runs: runs.filter((run) => run !== undefined), planRuns: async () => [planRun] };
};

const ofBuild: Reader = async (entities, id, { module, branch, target, abi }) => {
  // No index holds an empty value. `readSide` checks the whole scope afterwards.
  const query = { module, branch: branch || undefined, target: target || undefined, abi: abi || undefined };
  const ofDevice = await findRuns(entities, { ...query, build: id });
  const runs = (ofDevice.length > 0 ? ofDevice : await findRuns(entities, { ...query, testBuild: id })).filter(
    (run) => buildNameOf(run) === id,
  );
  async function planRuns() {
    const all = await getPlanRuns(entities, await planRunIdsOfBuild(entities, id));
    const typed = all.map((planRun) => ({ ...planRun, type: planRun.invocations[0]!.type }));
    return ownResults(typed, ({ name, invocations }) => targetKey(invocations[0]!) + name);
  }
  return { runs: ownResults(runs, (run) => variantKey(run) + run.module), planRuns };
};

const ofUploads: Reader = async (entities, ids) => {
  const found = await Promise.all(ids.split(',').map((id) => runsOfUpload(entities, id)));
  const runs = new Map(found.flatMap((each) => each.runs).map((run) => [run.id + run.module, run]));
  const planRunIds = found.flatMap((each) => each.planRunIds);
  return { runs: [...runs.values()], planRuns: () => getPlanRuns(entities, planRunIds) };
};

async function runsOfUpload(entities: EntityStore, id: string) {
  const { status, error, runs: listed = [], runCount = 0, plans = [] } = await requireUpload(entities, id);
  if (status === 'rejected') throw new NoResults(409, `The upload ${id} was rejected. ${error}`);
  if (status === 'queued') throw new NoResults(409, `The upload ${id} has not been ingested yet.`);
  const runs =
    listed.length === runCount
      ? (await getRuns(entities, listed)).filter((run) => run !== undefined)
      : await findRuns(entities, { uploadId: id });
  // Some have expired or, on a legacy database, the index lags.
  if (runs.length < runCount)
    throw new NoResults(404, `Only ${runs.length} of the ${runCount} runs of the upload ${id} were found.`);
  return { runs, planRunIds: plans.map((plan) => plan.id) };
}

async function getPlanRuns(entities: EntityStore, ids: string[]): Promise<PlanRun[]> {
  const planRuns = await Promise.all([...new Set(ids)].map((id) => getPlanRun(entities, id)));
  return planRuns.filter((planRun) => planRun !== undefined);
}

const READERS = new Map([
  ['run', ofRun],
  ['plan-run', ofPlanRun],
  ['build', ofBuild],
  ['upload', ofUploads],
]);
