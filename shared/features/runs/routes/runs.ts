import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/runs';
import { isoTimeOf } from '../../../model/upload';
import { listRuns } from '../store/run-list';
import { requireTest } from '../store/test';
import type { StoredRun } from '../store/test-run';

export function summarizeRun({
  cases,
  measurements,
  links,
  uploadIds,
  retryOf,
  reportedStart,
  startedAt,
  endedAt,
  ...run
}: StoredRun): api.RunSummary {
  return {
    ...run,
    startedAt: isoTimeOf(startedAt),
    endedAt: endedAt === undefined ? undefined : isoTimeOf(endedAt),
    attempt: retryOf.length + 1,
  };
}

export const runRoutes: Route[] = [
  route(api.listRuns, async ({ params, query }, { entities }) => {
    const page = await listRuns(entities, params.module, query, summarizeRun);
    if (page.items.length === 0) await requireTest(entities, params.module);
    return page;
  }),
];
