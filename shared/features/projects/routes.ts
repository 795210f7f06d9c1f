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
import { getProjectById, projectEntity, type StoredSettings } from './store';

function requireLab(caller: Caller, ports: Ports): Ports {
  if (!runsLab(caller, ports)) throw new Problem(403, 'Only an administrator of the whole lab may do this.');
  return labOf(ports);
}

/** Answers with the settings as they are afterwards, less the secret. */
async function changeSettings({ project }: Ports, change?: (before: StoredSettings) => StoredSettings) {
  if (!project) throw new Problem(404, 'The settings at this address are environment variables of the server.');
  const { sourceAuthorization, ...shown } = await project.lab.entities.transact(async (transaction) => {
    const stored = await getProjectById(transaction, project.id);
    if (!stored) throw new NotFound('project', project.name);
    if (!change) return stored.settings;
    const settings = change(stored.settings);
    transaction.put([projectEntity({ ...stored, settings, dueAt: Math.min(stored.dueAt, project.lab.now()) })]);
    return settings;
  });
  return { ...shown, hasSourceAuthorization: sourceAuthorization !== undefined };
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

  route(api.getProjectSettings, (_call, services) => changeSettings(services)),

  route(api.putProjectSettings, ({ body }, services) =>
    changeSettings(services, (before) => {
      const source = parseSource(body.source ?? '');
      if (source && 'url' in source) refuseOwnNetwork(services, source.url);
      // A secret is never sent on to a host that it was not given for.
      const kept = before.source === body.source ? before.sourceAuthorization : undefined;
      return { ...body, sourceAuthorization: body.sourceAuthorization ?? kept };
    }),
  ),
];
