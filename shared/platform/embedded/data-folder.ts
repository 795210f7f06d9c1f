import { existsSync, mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Problem } from '../../model/errors';
import type { Settings } from '../../model/settings';
import { createLog } from '../log';
import type { Ports, Spaces } from '../ports';
import { Database } from './database';
import { SqliteEntities } from './entities';
import { discardPartialFiles, FileObjects } from './objects';
import { ObjectsInRows } from './objects-in-rows';
import { SqliteTopic } from './topic';
import { refuseUnfinished } from './unfinished';

export const DATABASE_FILE = 'vts.sqlite';
export const OBJECTS_FOLDER = 'objects';
const PROJECTS_FOLDER = 'projects';
/** SQLite's own cache, for each project. The operating system's serves them all. */
const PROJECT_CACHE_KIB = 1024;
const CLOSE_ERASED_EVERY_MS = 60_000;
/** Here reads cost nothing, and the disk is what runs out. */
const COLLECT_EVERY_DAYS = 8;

export interface EmbeddedPorts extends Ports {
  topic: SqliteTopic;
  spaces: Spaces;
  header: Pick<Database, 'version' | 'setVersion'>;
  close(): void;
}

/**
 * Any number of threads and processes may have a folder open. It is created, private, if it is not there. One of an
 * older format is opened as it is, so whoever reads its documents first calls `migrateFolder`.
 */
export function openDataFolder(folder: string, settings: Settings): EmbeddedPorts {
  refuseUnfinished(folder);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return openUnfinishedFolder(folder, settings);
}

/** For commands that must not create one. */
export function requireDataFolder(folder: string): void {
  refuseUnfinished(folder);
  if (!existsSync(join(folder, DATABASE_FILE))) throw new Problem(400, `${resolve(folder)} is not a data folder.`);
}

/** For whoever is filling it. */
export function openUnfinishedFolder(folder: string, settings: Settings): EmbeddedPorts {
  const database = new Database(join(folder, DATABASE_FILE));
  const spaces = new FolderSpaces(folder);
  return {
    ...storageOf(database, folder),
    spaces,
    topic: new SqliteTopic(database),
    header: database,
    log: createLog(settings),
    now: Date.now,
    settings: { ...settings, VTS_COLLECT_EVERY_DAYS: settings.VTS_COLLECT_EVERY_DAYS ?? COLLECT_EVERY_DAYS },
    close() {
      spaces.close();
      database.close();
    },
  };
}

function storageOf(database: Database, folder: string): Pick<Ports, 'entities' | 'objects'> {
  return {
    entities: new SqliteEntities(database),
    objects: new ObjectsInRows(database, new FileObjects(join(folder, OBJECTS_FOLDER))),
  };
}

/** Each project but `default` has a data folder of its own, within the lab's. */
export function projectFolder(labFolder: string, id: string): string {
  return join(labFolder, PROJECTS_FOLDER, id);
}

class FolderSpaces implements Spaces {
  private readonly databases = new Map<string, Database>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly labFolder: string) {}

  open(id: string): Pick<Ports, 'entities' | 'objects'> {
    const folder = projectFolder(this.labFolder, id);
    if (!this.databases.has(folder)) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      const database = new Database(join(folder, DATABASE_FILE));
      database.sqlite.pragma(`cache_size = -${PROJECT_CACHE_KIB}`);
      this.databases.set(folder, database);
      // Another process may erase it, and a file's room is free only once all have closed it.
      this.timer ??= setInterval(() => this.closeWhere((each) => !existsSync(each)), CLOSE_ERASED_EVERY_MS).unref();
    }
    return storageOf(this.databases.get(folder)!, folder);
  }

  async erase(id: string): Promise<boolean> {
    const folder = projectFolder(this.labFolder, id);
    this.closeWhere((each) => each === folder);
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    return true;
  }

  close(): void {
    clearInterval(this.timer);
    this.closeWhere(() => true);
  }

  private closeWhere(isMeant: (folder: string) => boolean): void {
    for (const folder of [...this.databases.keys()].filter(isMeant)) {
      this.databases.get(folder)!.close();
      this.databases.delete(folder);
    }
  }
}

/** Only one may serve it. The lock is the operating system's, so it ends with the process. Returns its release. */
export function lockDataFolder(folder: string): () => void {
  const lock = new Sqlite(join(folder, 'serve.lock'), { timeout: 0 });
  try {
    lock.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw error;
    throw new Problem(
      409,
      `Another vts-dashboard is serving ${folder}. Stop it, or choose another folder with --data.`,
    );
  }
  discardPartialFiles(join(folder, OBJECTS_FOLDER));
  return () => lock.close();
}
