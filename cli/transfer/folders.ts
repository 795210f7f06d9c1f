// A backup and a restore are the same copy, from one data folder to a new one.
import { existsSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { allProjects, putExportedSettings, type StoredProject } from '../../shared/features/projects';
import { Problem } from '../../shared/model/errors';
import {
  DATABASE_FILE,
  OBJECTS_FOLDER,
  projectFolder,
  requireDataFolder,
} from '../../shared/platform/embedded/data-folder';
import { Database, snapshotDatabase } from '../../shared/platform/embedded/database';
import { SqliteEntities } from '../../shared/platform/embedded/entities';
import { FileObjects } from '../../shared/platform/embedded/objects';
import { ObjectsInRows } from '../../shared/platform/embedded/objects-in-rows';
import { fillFolder } from '../../shared/platform/embedded/unfinished';
import { copyObjects, namesOf, requireFiles, takeInventory, together, type Inventory } from './objects';

/** Only reads the source, which may be served meanwhile. The copy of each project is of one moment. Given a project's record, it is the export of that one. */
export async function copyDataFolder(source: string, target: string, exported?: StoredProject): Promise<Inventory> {
  requireDataFolder(source);
  if (relative(join(source, OBJECTS_FOLDER), target).split(sep)[0] !== '..') {
    throw new Problem(400, `${resolve(target)} lies among the files that are to be copied.`);
  }
  return fillFolder(target, async () => {
    const [from, to] = [source, target].map((folder) => new FileObjects(join(folder, OBJECTS_FOLDER)));
    // Most files go first, so that there is little time to delete an upload between the snapshot and its file's copy.
    await copyObjects(from!, to!);
    for (let missed = new Set<string>(); ;) {
      snapshotDatabase(join(source, DATABASE_FILE), join(target, DATABASE_FILE));
      await copyObjects(from!, to!);
      const { inventory, projects } = await inspect(join(target, DATABASE_FILE), to!, exported);
      if (inventory.withoutFile.length === 0)
        return together([inventory, ...(await copyProjects(projects, source, target))]);
      // An upload is marked as deleted before its file goes, so the next snapshot misses only a file that is really lost.
      if (inventory.withoutFile.some((id) => missed.has(id))) requireFiles(inventory);
      missed = new Set(inventory.withoutFile);
    }
  });
}

async function copyProjects(projects: StoredProject[], source: string, target: string): Promise<Inventory[]> {
  const inventories: Inventory[] = [];
  for (const { id } of projects) {
    // One that was never opened has no folder yet.
    if (!existsSync(projectFolder(source, id))) continue;
    inventories.push(await copyDataFolder(projectFolder(source, id), projectFolder(target, id)));
  }
  return inventories;
}

async function inspect(path: string, files: FileObjects, exported?: StoredProject) {
  const database = new Database(path);
  try {
    const entities = new SqliteEntities(database);
    if (exported) await putExportedSettings(entities, exported.settings);
    const inventory = await takeInventory(entities, await namesOf(new ObjectsInRows(database, files)));
    return { inventory, projects: await allProjects(entities) };
  } finally {
    database.closeForStorage();
  }
}
