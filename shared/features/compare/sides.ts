// Finds the runs that a reference such as `build:5341207` names.
import { Problem } from '../../model/errors';
import { matchesVariant, variantKey } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { getOutline, outlinesOfBuild, readWithSteadyRuns, requirePlanRun, type PlanRunOutline } from '../plans';
import { ownResults, targetKey } from '../plans/rules';
import { findRuns, getRuns, requireRun, type StoredRun } from '../runs';
import { requireUpload } from '../uploads';
import { runsOfBuild, type Scope } from './build-runs';

export interface Side {
  kind: string;
  /** One may stand for several attempts that say the same. */
  runs: StoredRun[];
  /** The plan runs that the runs are of. */
  planRuns(): Promise<PlanRunOutline[]>;
}

/** What a reference names has no results to compare, or not all of them. */
export class NoResults extends Problem {}

/** Throws `NotFound` if there is no such thing, and `NoResults` if it has no run within `scope`. */
export async function readSide(entities: EntityStore, reference: string, scope: Scope): Promise<Side> {
  const [, kind = '', id = ''] = /^([^:]+):(.*)$/s.exec(reference)!;
  const { runs, planRuns } = await READERS.get(kind)!(entities, id, scope);
  const isInScope = (run: StoredRun) => (scope.module ?? run.module) === run.module && matchesVariant(scope, run);
  const inScope = Object.values(scope).every((part) => part === undefined) ? runs : runs.filter(isInScope);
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
  const [{ invocations }, planRuns] = await Promise.all([requirePlanRun(entities, id), getOutlines(entities, [id])]);
  const members = invocations.flatMap((each) => each.members).filter((each) => (module ?? each.module) === each.module);
  const copies = module === undefined ? planRuns.flatMap(({ steadyRuns }) => steadyRuns ?? []) : [];
  return { runs: await readWithSteadyRuns(entities, members, copies), planRuns: async () => planRuns };
};

const ofBuild: Reader = async (entities, id, scope) => {
  // A page of one module must not pay for all the plan runs.
  const outlines = scope.module === undefined ? await outlinesOfBuild(entities, id) : undefined;
  const runs = await runsOfBuild(entities, id, scope, outlines ?? []);
  const planRuns = async () =>
    ownResults(outlines ?? (await outlinesOfBuild(entities, id)), (planRun) => targetKey(planRun) + planRun.plan);
  return { runs: ownResults(runs, (run) => variantKey(run) + run.module), planRuns };
};

const ofUploads: Reader = async (entities, ids) => {
  const found = await Promise.all(ids.split(',').map((id) => runsOfUpload(entities, id)));
  const runs = new Map(found.flatMap((each) => each.runs).map((run) => [run.id + run.module, run]));
  const planRunIds = found.flatMap((each) => each.planRunIds);
  return { runs: [...runs.values()], planRuns: () => getOutlines(entities, planRunIds) };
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

async function getOutlines(entities: EntityStore, ids: string[]): Promise<PlanRunOutline[]> {
  const planRuns = await Promise.all([...new Set(ids)].map((id) => getOutline(entities, id)));
  return planRuns.filter((planRun) => planRun !== undefined);
}

const READERS = new Map([
  ['run', ofRun],
  ['plan-run', ofPlanRun],
  ['build', ofBuild],
  ['upload', ofUploads],
]);
