import { route, type Route } from '../../../http/route';
import * as compareApi from '../../../model/api/compare';
import { pickFields } from '../../../model/api/pick';
import * as api from '../../../model/api/runs';
import * as testApi from '../../../model/api/tests';
import { isoTimeOf } from '../../../model/upload';
import { listBuilds } from '../builds';
import { listRuns } from '../store/run-list';
import { requireTest } from '../store/test';
import type { StoredRun } from '../store/test-run';
import { caseRoutes } from './cases';

export function summarizeRun(run: StoredRun): api.RunSummary {
  return pickFields(api.RunSummary, {
    ...run,
    startedAt: isoTimeOf(run.startedAt),
    endedAt: run.endedAt === undefined ? undefined : isoTimeOf(run.endedAt),
    attempt: run.retryOf.length + 1,
  });
}

export const runRoutes: Route[] = [
  route(testApi.getTest, ({ params }, { entities, now }) => requireTest(entities, params.module, now())),
  route(compareApi.listBuilds, ({ query }, { entities }) => listBuilds(entities, query)),
  route(api.listRuns, async ({ params, query }, { entities }) => {
    const page = await listRuns(entities, params.module, query, summarizeRun);
    if (page.items.length === 0) await requireTest(entities, params.module);
    return page;
  }),
  ...caseRoutes,
];
