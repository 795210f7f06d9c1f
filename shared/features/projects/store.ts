// The list of projects. It lies among the lab's own entities, and `default` is not on it.
import type { Entities, Entity, EntityReader, Key } from '../../platform/entities';
import { Kind } from '../../storage/kind';

export interface StoredSettings {
  mailTo: string[];
  keepPresubmitDays?: number;
  keepPostsubmitDays?: number;
  keepLocalDays?: number;
  keepEvidenceDays?: number;
  source?: string;
  sourceStrip?: string;
  sourceAuthorization?: string;
}

/** Times are in milliseconds since the epoch. */
export interface StoredProject {
  name: string;
  /** `NAME.RANDOM`, which names its space. So a project inherits nothing from a deleted one of the same name. */
  id: string;
  settings: StoredSettings;
  /** When the alert job next has work in it. */
  dueAt: number;
  /** Something may be written to it until then, so the job does not put it off. */
  awakeUntil: number;
  /** It has been deleted, and this record only waits for its space to be erased. */
  deletedAt?: number;
}

/** A deleted one moves to its ID, which frees the name. */
const PROJECTS = new Kind<string, StoredProject>('Project', (nameOrId) => [nameOrId]);
export const PROJECT_KIND = PROJECTS.name;

export function projectKey({ name, id, deletedAt }: StoredProject): Key {
  return PROJECTS.key(deletedAt ? id : name);
}

export function projectEntity(project: StoredProject): Entity {
  return PROJECTS.entity(project.deletedAt ? project.id : project.name, project, undefined, project.dueAt);
}

export async function getProject(reader: EntityReader, name: string): Promise<StoredProject | undefined> {
  const project = await PROJECTS.get(reader, name);
  return project?.deletedAt ? undefined : project;
}

export async function getProjectById(reader: EntityReader, id: string): Promise<StoredProject | undefined> {
  const project = await getProject(reader, id.split('.')[0]!);
  return project?.id === id ? project : undefined;
}

/** In order of name. */
export async function allProjects(entities: Entities): Promise<StoredProject[]> {
  return (await PROJECTS.all(entities)).filter(({ deletedAt }) => !deletedAt);
}

/** Deleted ones too. Those that have waited longest come first. */
export async function listDueProjects(entities: Entities, nowMs: number): Promise<StoredProject[]> {
  return (await PROJECTS.listDue(entities, nowMs)).map(({ document }) => document);
}

/** In the export of one project, the settings that its lab had for it. */
const EXPORTED_SETTINGS = new Kind<void, StoredSettings>('ExportedSettings', () => ['all']);

export function putExportedSettings(entities: Entities, settings: StoredSettings): Promise<void> {
  return entities.put([EXPORTED_SETTINGS.entity(undefined, settings)]);
}

export function getExportedSettings(reader: EntityReader): Promise<StoredSettings | undefined> {
  return EXPORTED_SETTINGS.get(reader, undefined);
}
