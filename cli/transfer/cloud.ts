// Moves a lab between Google Cloud and a data folder, which is the format of an export.
import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { allProjects, PROJECT_KIND, putExportedSettings, type StoredProject } from '../../shared/features/projects';
import { UPKEEP_KEY } from '../../shared/features/upkeep';
import { Problem } from '../../shared/model/errors';
import {
  lockDataFolder,
  openDataFolder,
  openUnfinishedFolder,
  projectFolder,
  requireDataFolder,
} from '../../shared/platform/embedded/data-folder';
import { fillFolder } from '../../shared/platform/embedded/unfinished';
import type { Objects } from '../../shared/platform/objects';
import type { Ports } from '../../shared/platform/ports';
import { formatEntity, getFormat, requireWhole } from '../../shared/storage/format';
import { withRetries } from '../../shared/storage/retry';
import { createServices, type Services, WORKER_RETRY_MS } from '../../shared/storage/services';
import { formatOfFolder } from '../migrate';
import { copyEntities, mirrorEntities } from './entities';
import { copyObjects, namesOf, requireFiles, takeInventory, together, type Inventory } from './objects';

const MAX_PASSES = 4;

/** A project's storage as it is, whether or not it is whole or listed. */
export function spaceOf(lab: Ports, id: string): Ports {
  const topic: Ports['topic'] = { publish: (message) => lab.topic.publish({ ...message, project: id }) };
  return { ...lab, ...lab.spaces!.open(id), spaces: undefined, topic };
}

/** Datastore is not read at one moment, so it is read until a whole pass finds nothing changed. Given the ports and the record of a project, it exports that one. */
export async function exportLab(ports: Ports, folder: string, exported?: StoredProject): Promise<Inventory> {
  const cloud = createServices(ports);
  const format = await getFormat(cloud.entities);
  if (!format) throw new Problem(404, 'That database holds no lab. Check the project and the name of the database.');
  requireWhole(format);
  if (format.migration) throw new Problem(409, 'The lab is being migrated. Export it when that has ended.');
  return fillFolder(folder, async () => {
    const copy = openUnfinishedFolder(folder, cloud.settings);
    try {
      copy.header.setVersion(format.version);
      for (let pass = 1; pass <= MAX_PASSES; pass++) {
        const objects = await copyFiles(cloud, cloud.objects, copy.objects);
        if ((await mirrorEntities(cloud, createServices(copy))) > 0) continue;
        if (!isDeepStrictEqual(await getFormat(cloud.entities), format)) break;
        const inventory = await takeInventory(copy.entities, objects);
        requireFiles(inventory);
        if (exported) await putExportedSettings(copy.entities, exported.settings);
        const inventories = [inventory];
        for (const { id } of await allProjects(copy.entities)) {
          const space = spaceOf(cloud, id);
          // One that was never opened has no format yet.
          if (await getFormat(createServices(space).entities))
            inventories.push(await exportLab(space, projectFolder(folder, id)));
        }
        return together(inventories);
      }
      throw new Problem(409, 'The lab kept changing. Stop the uploads, pause the scheduled job, and export again.');
    } finally {
      copy.close();
    }
  });
}

/**
 * Into a deployment that has no results yet. One that broke off is simply run again. The data keeps its
 * format version, and the deployment's alert job migrates it if that is an old one.
 */
export async function importLab(folder: string, ports: Ports): Promise<Inventory> {
  const cloud = createServices(ports);
  return withSource(folder, cloud, async (source) => {
    await beginImport(cloud, source.version);
    const filled: [Services, Inventory][] = [];
    for (const { id } of await allProjects(source.entities)) {
      if (!existsSync(projectFolder(folder, id))) continue;
      const space = createServices(spaceOf(cloud, id));
      filled.push([space, await withSource(projectFolder(folder, id), cloud, (project) => copyInto(project, space))]);
    }
    // Last, since its format ends the import.
    filled.push([cloud, await copyInto(source, cloud)]);
    for (const [services, inventory] of filled) await requeue(services, inventory);
    return together(filled.map(([, inventory]) => inventory));
  });
}

type Source = Services & { version: number; inventory: Inventory };

/** Checks a data folder, and keeps anyone from serving it during `work`. */
export async function withSource<Answer>(
  folder: string,
  { settings }: Ports,
  work: (source: Source) => Promise<Answer>,
): Promise<Answer> {
  requireDataFolder(folder);
  const unlock = lockDataFolder(folder);
  const source = openDataFolder(folder, settings);
  try {
    const { version, migration } = await formatOfFolder(source);
    if (migration) throw new Problem(409, 'The migration of that folder broke off. Run `serve` on it, to finish that.');
    const inventory = await takeInventory(source.entities, await namesOf(source.objects));
    requireFiles(inventory);
    return await work({ ...createServices(source), version, inventory });
  } finally {
    source.close();
    unlock();
  }
}

export async function copyInto(source: Source, target: Services): Promise<Inventory> {
  await copyFiles(target, source.objects, target.objects);
  await copyEntities(source, target);
  await target.entities.put([formatEntity({ version: source.version })]);
  return source.inventory;
}

async function beginImport({ entities }: Services, version: number): Promise<void> {
  const format = await getFormat(entities);
  if (format?.isImporting) return;
  if (format) requireWhole(format);
  for (const kind of ['Upload', 'Test', PROJECT_KIND]) {
    if ((await entities.queryKeys({ kind, limit: 1 })).length === 0) continue;
    throw new Problem(
      409,
      'That database already holds results, and two labs cannot be merged. Import into a new one.',
    );
  }
  // A collection that is under way would know nothing of what is imported.
  await entities.transact(async (transaction) => {
    transaction.delete([UPKEEP_KEY]);
    transaction.put([formatEntity({ version, isImporting: true })]);
  });
}

/** A topic's messages cannot be copied, and need not be. */
export async function requeue(services: Services, { queued }: Inventory): Promise<void> {
  for (const uploadId of queued) await services.topic.publish({ uploadId });
}

/** The ports do not retry streams, and a second copy passes over what the first has done. */
function copyFiles({ log }: Services, source: Objects, target: Objects) {
  return withRetries({ log, retryMs: WORKER_RETRY_MS }, () => copyObjects(source, target));
}
