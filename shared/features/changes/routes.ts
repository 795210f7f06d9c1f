import { route, type Route } from '../../http/route';
import * as api from '../../model/api/changes';
import { NotFound } from '../../model/errors';
import { pageOfList } from '../../storage/paging';
import { readCommits } from './commits';
import { buildsOf, findSources, listProjects, readChanges, requireFailure } from './projects';
import { commandFor, middleOf } from './rules/bisect';
import { findUntried } from './untried';

export const changeRoutes: Route[] = [
  route(api.listChanges, async ({ query }, services) => pageOfList(await listProjects(services, query), query)),

  route(api.getCommits, async ({ query }, services) => {
    const change = (await readChanges(services.entities, query)).find(({ path }) => path === query.path);
    if (!change) throw new NotFound('changed project at', query.path);
    return readCommits(services, change);
  }),

  route(api.getRange, async ({ query }, { entities, settings }) => {
    const [sources, failure] = await Promise.all([findSources(entities, query), requireFailure(entities, query)]);
    const untried = failure ? await findUntried(entities, query, failure.run, failure.name) : [];
    const middle = middleOf(untried);
    return {
      withoutSources: buildsOf(query).filter((_, at) => !sources[at]),
      listsCommits: (settings.VTS_SOURCE?.type ?? 'checkout') !== 'checkout',
      untried,
      middle,
      command: middle && commandFor(failure!.run, failure!.name),
    };
  }),
];
