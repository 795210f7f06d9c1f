// Moves one project. Its export is a data folder like any other, so a lab that had a server to itself can become one.
import { noteLostAccess } from '../../shared/auth/store';
import { allFavorites } from '../../shared/features/notifications';
import {
  allProjects,
  createProject,
  getExportedSettings,
  getProject,
  portsOfProject,
} from '../../shared/features/projects';
import { NotFound, Problem } from '../../shared/model/errors';
import { projectFolder } from '../../shared/platform/embedded/data-folder';
import type { Ports } from '../../shared/platform/ports';
import { openFormat } from '../../shared/storage/format';
import { createServices } from '../../shared/storage/services';
import { openCurrentFolder } from '../migrate';
import { copyInto, exportLab, requeue, spaceOf, withSource } from './cloud';
import { copyDataFolder } from './folders';
import type { Inventory } from './objects';

/** `labFolder` is given where the lab is on this machine. It may be served meanwhile. */
export async function exportProject(lab: Ports, name: string, folder: string, labFolder?: string): Promise<Inventory> {
  const project = await getProject(createServices(lab).entities, name);
  if (!project) throw new NotFound('project', name);
  const space = spaceOf(lab, project.id);
  if (labFolder) return copyDataFolder(projectFolder(labFolder, project.id), folder, project);
  await openFormat(createServices(space).entities);
  return exportLab(space, folder, project);
}

/** As a new project, which appears only once it is whole. The lab may be served meanwhile. */
export function importProject(ports: Ports, name: string, folder: string, labFolder?: string): Promise<Inventory> {
  const lab = createServices(ports);
  return withSource(folder, lab, async (source) => {
    if ((await allProjects(source.entities)).length > 0) {
      throw new Problem(
        409,
        'That folder holds several projects. Take one out of it with `export --only NAME --data`.',
      );
    }
    const project = await createProject(lab, name, await getExportedSettings(source.entities), async (id) => {
      const space = createServices(spaceOf(lab, id));
      await copyInto(source, space);
      // Their sign-ins stay behind, so their mail waits until they have shown access here.
      const addresses = (await allFavorites(source.entities)).flatMap(({ email }) => email?.toLowerCase() ?? []);
      await noteLostAccess(space.entities, addresses);
      // On Google Cloud, the alert job migrates it.
      if (labFolder) (await openCurrentFolder(projectFolder(labFolder, id), lab.settings)).close();
    });
    await requeue(createServices(portsOfProject(lab, project)), source.inventory);
    return source.inventory;
  });
}
