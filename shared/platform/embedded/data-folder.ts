import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Problem } from '../../model/errors';
import type { Settings } from '../../model/settings';
import { createLog } from '../log';
import type { Ports } from '../ports';
import { Database } from './database';
import { SqliteEntities } from './entities';
import { discardPartialFiles, FileObjects } from './objects';
import { ObjectsInRows } from './objects-in-rows';
import { SqliteTopic } from './topic';
import { refuseUnfinished } from './unfinished';

export const DATABASE_FILE = 'vts.sqlite';
export const OBJECTS_FOLDER = 'objects';
/** Here reads cost nothing, and the disk is what runs out. */
const COLLECT_EVERY_DAYS = 8;

export interface EmbeddedPorts extends Ports {
  topic: SqliteTopic;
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
  return {
    entities: new SqliteEntities(database),
    objects: new ObjectsInRows(database, new FileObjects(join(folder, OBJECTS_FOLDER))),
    topic: new SqliteTopic(database),
    header: database,
    log: createLog(settings),
    now: Date.now,
    settings: { ...settings, VTS_COLLECT_EVERY_DAYS: settings.VTS_COLLECT_EVERY_DAYS ?? COLLECT_EVERY_DAYS },
    close: () => database.close(),
  };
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
