import { route, type Route } from '../../http/route';
import * as api from '../../model/api/triage';
import { NotFound } from '../../model/errors';
import { pagePaths } from '../../model/pages';
import { pageOfList } from '../../storage/paging';
import type { Services } from '../../storage/services';
import { isOwnerOf } from '../owners';
import { readBugFacts } from './bug';
import { listOpenFailures, readOpenFailures } from './open-failures';
import { previewIssue } from './preview';
import { bugOf } from './rules/bug';
import type { FailureGroup } from './rules/groups';
import { draftOf, issueCountsOf, queueOf } from './rules/queue';
import { getTracker, setTracker } from './store';

async function requireCluster(services: Services, id: string): Promise<FailureGroup[]> {
  const groups = (await listOpenFailures(services)).filter(({ cluster }) => cluster === id);
  if (groups.length === 0) throw new NotFound('cluster with the ID', id);
  return groups;
}

export const queueRoutes: Route[] = [
  route(api.listQueue, async ({ query, caller }, services) => {
    const open = await readOpenFailures(services, query);
    const email = caller.email ?? (caller.id === 'local' ? services.settings.VTS_LOCAL_EMAIL : undefined);
    const isMine = isOwnerOf(open.ownership, { name: caller.name, email });
    return pageOfList(queueOf(open, query, { isMine, nowMs: services.now() }), query);
  }),

  route(api.getIssueDraft, async ({ params }, services) => draftOf(await requireCluster(services, params.id))),

  route(api.previewKnownIssue, ({ body }, { entities }) => previewIssue(entities, body)),

  route(api.listIssueCounts, async ({ query }, services) =>
    pageOfList(issueCountsOf(await listOpenFailures(services)), query),
  ),

  route(api.getBug, async ({ params: { id }, query, request }, services) => {
    const { entities, settings } = services;
    const [groups, tracker] = await Promise.all([requireCluster(services, id), getTracker(entities)]);
    const base = settings.VTS_PUBLIC_URL ?? query.base ?? `${request.protocol}://${request.host}${request.baseUrl}`;
    const link = base.replace(/\/+$/, '') + pagePaths.cluster(id);
    return bugOf({ ...(await readBugFacts(entities, groups)), link }, tracker);
  }),

  route(api.getTracker, async (_, { entities }) => ({ tracker: await getTracker(entities) })),

  route(api.putTracker, async ({ body }, { entities }) => void (await setTracker(entities, body))),

  route(api.deleteTracker, async (_, { entities }) => void (await setTracker(entities, undefined))),
];
