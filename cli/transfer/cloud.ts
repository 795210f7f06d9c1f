// Moves a lab between Google Cloud and a data folder, which is the format of an export.
import { isDeepStrictEqual } from 'node:util';
import { UPKEEP_KEY } from '../../shared/features/upkeep';
import { Problem } from '../../shared/model/errors';
import {
  lockDataFolder,
  openDataFolder,
  openUnfinishedFolder,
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
import { copyObjects, namesOf, requireFiles, takeInventory, type Inventory } from './objects';

const MAX_PASSES = 4;

/** Datastore is not read at one moment, so it is read until a whole pass finds nothing changed. */
export async function exportLab(ports: Ports, folder: string): Promise<Inventory> {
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
        return inventory;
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
  requireDataFolder(folder);
  const unlock = lockDataFolder(folder);
  const source = openDataFolder(folder, cloud.settings);
  try {
    const { version, migration } = await formatOfFolder(source);
    if (migration) throw new Problem(409, 'The migration of that folder broke off. Run `serve` on it, to finish that.');
    const inventory = await takeInventory(source.entities, await namesOf(source.objects));
    requireFiles(inventory);
    await beginImport(cloud, version);
    await copyFiles(cloud, source.objects, cloud.objects);
    await copyEntities(createServices(source), cloud);
    await cloud.entities.put([formatEntity({ version })]);
    await requeue(cloud, inventory);
    return inventory;
  } finally {
    source.close();
    unlock();
  }
}

async function beginImport({ entities }: Services, version: number): Promise<void> {
  const format = await getFormat(entities);
  if (format?.isImporting) return;
  if (format) requireWhole(format);
  for (const kind of ['Upload', 'Test']) {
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
async function requeue(services: Services, { queued }: Inventory): Promise<void> {
  for (const uploadId of queued) await services.topic.publish({ uploadId });
}

/** The ports do not retry streams, and a second copy passes over what the first has done. */
function copyFiles({ log }: Services, source: Objects, target: Objects) {
  return withRetries({ log, retryMs: WORKER_RETRY_MS }, () => copyObjects(source, target));
}
