import { statfsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { MIGRATIONS } from '../functions/migrations';
import { allProjects, portsOfProject } from '../shared/features/projects';
import { Problem } from '../shared/model/errors';
import type { Settings } from '../shared/model/settings';
import {
  DATABASE_FILE,
  lockDataFolder,
  openDataFolder,
  projectFolder,
  type EmbeddedPorts,
} from '../shared/platform/embedded/data-folder';
import { FORMAT_VERSION } from '../shared/platform/format-version';
import type { Ports } from '../shared/platform/ports';
import { getFormat, openFormat, type Format } from '../shared/storage/format';
import { continueMigration, requireMigratable, type Migrations } from '../shared/storage/migration';
import { createServices } from '../shared/storage/services';

/** For SQLite's log of writes. */
const SPARE_BYTES = 32_000_000;

export async function formatOfFolder(ports: EmbeddedPorts): Promise<Format> {
  return (await getFormat(ports.entities)) ?? { version: ports.header.version() };
}

async function needsMigration(ports: EmbeddedPorts): Promise<boolean> {
  const { version, migration } = await formatOfFolder(ports);
  return version < FORMAT_VERSION || migration !== undefined;
}

/** Brings a data folder to the current format, or goes on where that broke off. The caller holds the folder's lock. */
export async function migrateFolder(
  ports: EmbeddedPorts,
  folder: string,
  { migrations = MIGRATIONS, say = console.error }: { migrations?: Migrations; say?: (line: string) => void } = {},
): Promise<void> {
  if (!(await needsMigration(ports))) return;
  const version = ports.header.version();
  if (version < FORMAT_VERSION) {
    requireMigratable(migrations, version);
    requireRoom(folder, 'Migrating');
  }
  say(`Migrating ${resolve(folder)} to format version ${FORMAT_VERSION}. If this is stopped, the next start goes on.`);
  // In this order: with a new header and no record of a migration, the folder would pass for a migrated one.
  await openFormat(ports.entities, version);
  ports.header.setVersion(FORMAT_VERSION);
  await continueMigration(createServices(ports), migrations, { show: (line) => say(`Migrating: ${line}`) });
}

/** For a command that works beside a server too. It needs the folder to itself only if it has to migrate it. */
export async function openCurrentFolder(folder: string, settings: Settings): Promise<EmbeddedPorts> {
  const ports = openDataFolder(folder, settings);
  if (await needsMigration(ports)) {
    const unlock = lockDataFolder(folder);
    await migrateFolder(ports, folder).finally(unlock);
  }
  return ports;
}

/** The caller has migrated the lab's own folder. Answers with the ports of each project. */
export async function migrateProjects(lab: Ports, folder: string): Promise<Ports[]> {
  const projects = await allProjects(lab.entities);
  for (const { id } of projects) (await openCurrentFolder(projectFolder(folder, id), lab.settings)).close();
  return projects.map((project) => portsOfProject(lab, project));
}

/** Everything in the database may be written anew before the room of the old is free. Raw files stay as they are. */
export function requireRoom(folder: string, doing: string): void {
  const needed = statSync(join(folder, DATABASE_FILE)).size + SPARE_BYTES;
  const { bavail, bsize } = statfsSync(folder);
  if (bavail * bsize >= needed) return;
  const megabytes = (bytes: number) => `${Math.ceil(bytes / 1e6).toLocaleString('en')} MB`;
  const sizes = `${megabytes(needed)} of free space, and its disk has ${megabytes(bavail * bsize)}`;
  throw new Problem(507, `${doing} ${resolve(folder)} needs ${sizes}. Nothing was changed. Make room, and try again.`);
}
