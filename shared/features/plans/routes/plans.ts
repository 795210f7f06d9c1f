import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/plans';
import { hasWords, searchWords } from '../../../model/search';
import { pageOfList } from '../../../storage/paging';
import { listPlanRuns, listPlans } from '../list';
import { requirePlanRun } from '../read';
import { greenBuildsOf } from '../rules/green-builds';
import { matrixOf } from '../rules/matrix';
import { describePlanRun } from '../rules/summary';
import { filterValueRoutes } from './filter-values';
import { halCoverageRoutes } from './hal-coverage';
import { runDetailRoutes } from './run';

/** The green build is looked for among this many of the newest plan runs that match. */
const RECENT_PLAN_RUNS = 500;

export const planRoutes: Route[] = [
  route(api.listPlans, ({ query }, { entities }) => listPlans(entities, query)),

  route(api.listPlanRuns, ({ query }, { entities }) => listPlanRuns(entities, query)),

  route(api.getPlanRun, async ({ params }, { entities }) => describePlanRun(await requirePlanRun(entities, params.id))),

  route(api.listPlanModules, async ({ params, query }, { entities }) => {
    const isMatch = hasWords(searchWords(query.search));
    const rows = matrixOf(await requirePlanRun(entities, params.id)).filter(
      ({ module, state }) => (query.state ?? state) === state && isMatch(module),
    );
    return { ...pageOfList(rows, query), total: rows.length };
  }),

  route(api.listGreenBuilds, async ({ query }, { entities }) => {
    const { items } = await listPlanRuns(entities, { ...query, type: 'postsubmit', limit: RECENT_PLAN_RUNS });
    return { items: greenBuildsOf(items) };
  }),

  ...runDetailRoutes,
  ...filterValueRoutes,
  ...halCoverageRoutes,
];
