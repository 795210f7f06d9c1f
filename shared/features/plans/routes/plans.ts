import { route, type Route } from '../../../http/route';
import type { QueryOf } from '../../../model/api/endpoint';
import * as api from '../../../model/api/plans';
import { qualified } from '../../../model/run';
import { hasWords, searchWords } from '../../../model/search';
import { pageOfList } from '../../../storage/paging';
import { foldPlanRuns, hasFailures, planRunsOfBuild } from '../build';
import { listPlanRuns, listPlans } from '../list';
import { requirePlanRun } from '../read';
import { greenBuildsOf } from '../rules/green-builds';
import { isInState, matrixOf, variantsOf } from '../rules/matrix';
import type { PlanContents } from '../rules/plan-run';
import { describePlanRun } from '../rules/summary';
import { filterValueRoutes } from './filter-values';
import { halCoverageRoutes } from './hal-coverage';
import { runDetailRoutes } from './run';

/** The green build is looked for among this many of the newest plan runs that match. */
const RECENT_PLAN_RUNS = 500;

function pageOfMatrix(contents: PlanContents, query: QueryOf<typeof api.listPlanModules>) {
  const isMatch = hasWords(searchWords(query.search));
  const rows = matrixOf(contents).filter((row) => isInState(row, query.state ?? row.state) && isMatch(row.module));
  return { ...pageOfList(rows, query), total: rows.length };
}

export const planRoutes: Route[] = [
  route(api.listPlans, ({ query }, { entities }) => listPlans(entities, query)),

  route(api.listPlanRuns, ({ query }, { entities }) => listPlanRuns(entities, query)),

  route(api.getPlanRun, async ({ params }, { entities }) => describePlanRun(await requirePlanRun(entities, params.id))),

  route(api.listPlanModules, async ({ params, query }, { entities }) =>
    pageOfMatrix(await requirePlanRun(entities, params.id), query),
  ),

  route(api.getPlanBuild, async ({ query }, { entities }) => {
    const { plan, build, product, brand } = query;
    const planRuns = await planRunsOfBuild(entities, { plan, build, product, brand });
    const contents = await foldPlanRuns(entities, planRuns);
    return { planRuns, variants: qualified(variantsOf(contents)), ...pageOfMatrix(contents, query) };
  }),

  route(api.listGreenBuilds, async ({ query }, { entities }) => {
    const { items } = await listPlanRuns(entities, { ...query, type: 'postsubmit', limit: RECENT_PLAN_RUNS });
    return { items: await greenBuildsOf(items, (planRuns) => hasFailures(entities, planRuns)) };
  }),

  ...runDetailRoutes,
  ...filterValueRoutes,
  ...halCoverageRoutes,
];
