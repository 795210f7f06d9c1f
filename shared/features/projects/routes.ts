import { isDeepStrictEqual } from 'node:util';
import { refuseOwnNetwork } from '../../http/outside';
import { route, type Route } from '../../http/route';
import * as api from '../../model/api/projects';
import type { Caller } from '../../model/caller';
import { NotFound, Problem } from '../../model/errors';
import { parseSource } from '../../model/settings/source';
import { labOf, type Ports } from '../../platform/ports';
import { pageOfList } from '../../storage/paging';
import { createProject, deleteProject } from './life';
import { describe, projectsOfCaller, runsLab } from './list';
import { settingsOfProject, shownSettings } from './rules/settings';
import { getProjectById, projectEntity } from './store';

function requireLab(caller: Caller, ports: Ports): Ports {
  if (!runsLab(caller, ports)) throw new Problem(403, 'Only an administrator of the whole lab may do this.');
  return labOf(ports);
}

export const projectRoutes: Route[] = [
  route(api.listProjects, async ({ caller, query }, services) =>
    pageOfList(await projectsOfCaller(services, caller), query),
  ),

  route(api.createProject, async ({ body: { name }, caller }, services) => {
    await createProject(requireLab(caller, services), name);
    services.log.info({ name, by: caller.id }, 'project created');
    return describe(name);
  }),

  route(api.deleteProject, async ({ params: { name }, query, caller }, services) => {
    const lab = requireLab(caller, services);
    if (query.confirm !== name) throw new Problem(400, 'To delete a project, give its name once more as `confirm`.');
    await deleteProject(lab, name);
    services.log.info({ name, by: caller.id }, 'project deleted');
    return undefined;
  }),

  route(api.getProjectSettings, async (_call, { settings }) => shownSettings(settings)),

  route(api.putProjectSettings, async ({ body }, services) => {
    if (!services.project)
      throw new Problem(409, 'The settings at this address are environment variables of the server.');
    const { lab, id, name } = services.project;
    const source = parseSource(body.source ?? '');
    if (source && 'url' in source) refuseOwnNetwork(services, source.url);
    return lab.entities.transact(async (transaction) => {
      const stored = await getProjectById(transaction, id);
      if (!stored) throw new NotFound('project', name);
      // A secret is never sent on to a host that it was not given for.
      const isSameSource = isDeepStrictEqual(source, parseSource(stored.settings.source ?? ''));
      const kept = isSameSource ? stored.settings.sourceAuthorization : undefined;
      const settings = { ...body, sourceAuthorization: body.sourceAuthorization ?? kept };
      transaction.put([projectEntity({ ...stored, settings, dueAt: Math.min(stored.dueAt, lab.now()) })]);
      return shownSettings(settingsOfProject(lab.settings, name, settings));
    });
  }),
];
