import { randomBytes } from 'node:crypto';
import { stopAdmittingAllOfIap } from '../../auth/roles';
import { NotFound, Problem } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { DEFAULT_PROJECT } from '../../model/projects';
import type { Ports } from '../../platform/ports';
import { allProjects, getProject, projectEntity, projectKey, type StoredProject, type StoredSettings } from './store';

/** By then every ingest, request and signed URL that had begun before the deletion has ended. */
const LAST_ERASURE_AFTER_MS = 24 * 3600_000;
const LONGEST_FILL_MS = 7 * 24 * 3600_000;
/** What a request spends on erasing. The alert job does the rest. */
const ERASE_AT_ONCE_MS = 20_000;

/** Fills the space of a new project, which nobody can see until that has ended. */
type Fill = (id: string) => Promise<void>;

export async function createProject(
  lab: Ports,
  name: string,
  settings: StoredSettings = { mailTo: [] },
  fill?: Fill,
): Promise<StoredProject> {
  const taken = new Problem(409, `There is a project "${name}" already.`);
  if (name === DEFAULT_PROJECT || (await getProject(lab.entities, name))) throw taken;
  if ((await allProjects(lab.entities)).length >= LIMITS.projects) {
    throw new Problem(409, `A lab has at most ${LIMITS.projects} projects besides ${DEFAULT_PROJECT}.`);
  }
  const id = `${name}.${randomBytes(6).toString('hex')}`;
  // In an empty one the job has no work until something is written.
  const project = { name, id, settings, dueAt: fill ? lab.now() : Number.MAX_SAFE_INTEGER, awakeUntil: 0 };
  // Meanwhile it counts as deleted, so the job erases what a fill that broke off has left.
  const unfinished = { ...project, deletedAt: lab.now(), dueAt: lab.now() + LONGEST_FILL_MS };
  if (fill) {
    await lab.entities.put([projectEntity(unfinished)]);
    await fill(id);
    if (lab.now() >= unfinished.dueAt) throw new Problem(409, 'The copy took more than a week, and has been given up.');
  }
  await stopAdmittingAllOfIap(lab);
  await lab.entities.transact(async (transaction) => {
    if (((await getProject(transaction, name))?.id ?? id) !== id) throw taken;
    transaction.put([projectEntity(project)]);
    if (fill) transaction.delete([projectKey(unfinished)]);
  });
  return project;
}

export async function deleteProject(lab: Ports, name: string): Promise<void> {
  if (name === DEFAULT_PROJECT) throw new Problem(400, `The project ${DEFAULT_PROJECT} cannot be deleted.`);
  const project = await getProject(lab.entities, name);
  if (!project) throw new NotFound('project', name);
  const deleted = { ...project, settings: { mailTo: [] }, deletedAt: lab.now(), dueAt: lab.now() };
  await lab.entities.transact(async (transaction) => {
    if ((await getProject(transaction, name))?.id !== project.id) return;
    transaction.delete([projectKey(project)]);
    transaction.put([projectEntity(deleted)]);
  });
  await lab
    .spaces!.erase(project.id, lab.now() + ERASE_AT_ONCE_MS)
    .catch((err: unknown) => lab.log.warn({ project: name, err }, 'project not erased; the alert job will do it'));
}

/** The job erases a deleted project twice, since work that was under way may write to it after the first time. */
export async function eraseProject(lab: Ports, project: StoredProject, deadline: number): Promise<void> {
  if (!(await lab.spaces!.erase(project.id, deadline))) return;
  const dueAt = project.deletedAt! + LAST_ERASURE_AFTER_MS;
  if (lab.now() < dueAt) await lab.entities.put([projectEntity({ ...project, dueAt })]);
  else await lab.entities.delete([projectKey(project)]);
}
