import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/coverage';
import type { PageQuery } from '../../../model/api/endpoint';
import type { HalCoverage } from '../../../model/measurements';
import type { EntityStore } from '../../../storage/entity-store';
import { pageOfList } from '../../../storage/paging';
import { halTotals, mergeHalCoverage, readLists } from '../../measurements';
import { requireRun, type StoredRun } from '../../runs';
import { halApisOf, requirePlanRun, runsOfPlanRun } from '../read';

async function halCoverageOf(
  entities: EntityStore,
  runs: readonly StoredRun[],
  available: readonly HalCoverage[],
  query: PageQuery,
) {
  const reported = await readLists<HalCoverage>(
    entities,
    runs.map(({ measurements }) => measurements?.hal),
  );
  const merged = mergeHalCoverage([...available, ...reported.flat()]);
  return { ...pageOfList(merged, query), ...halTotals(merged) };
}

export const halCoverageRoutes: Route[] = [
  route(api.getRunHalCoverage, async ({ params, query }, { entities }) =>
    halCoverageOf(entities, [await requireRun(entities, params.module, params.id)], [], query),
  ),

  route(api.getPlanHalCoverage, async ({ params, query }, { entities }) => {
    const planRun = await requirePlanRun(entities, params.id);
    return halCoverageOf(entities, await runsOfPlanRun(entities, planRun), halApisOf(planRun), query);
  }),
];
