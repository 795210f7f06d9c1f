import { buildNameOf, matchesVariant, type Variant } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { readWithSteadyRuns, type PlanRunOutline } from '../plans';
import { findRunRefs, findRuns, queryLike, type RunQuery, type StoredRun } from '../runs';

export type Scope = Partial<Variant> & { module?: string };

/**
 * The runs of every type that name a build, with one standing for attempts that say the same. `planRuns` are the
 * build's. The answer can hold runs outside `scope`.
 */
export async function runsOfBuild(
  entities: EntityStore,
  build: string,
  { module, branch, target, abi }: Scope,
  planRuns: readonly PlanRunOutline[],
): Promise<StoredRun[]> {
  const query = { module, ...queryLike({ branch, target, abi }) };
  const inScope = planRuns.filter((planRun) => matchesVariant({ branch, target }, { ...planRun, abi: '' }));
  const copies = module === undefined ? inScope.flatMap(({ steadyRuns }) => steadyRuns ?? []) : [];
  const find = async (name: RunQuery) =>
    copies.length === 0
      ? findRuns(entities, { ...query, ...name })
      : readWithSteadyRuns(entities, await findRunRefs(entities, { ...query, ...name }), copies);
  const ofDevice = await find({ build });
  return (ofDevice.length > 0 ? ofDevice : await find({ testBuild: build })).filter(
    (run) => buildNameOf(run) === build,
  );
}
