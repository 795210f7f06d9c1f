// The alert job visits only the projects that are due, so an idle one costs it nothing. Any write makes a project due,
// and a visit that finds no work puts it off until something in it comes due.
import { NotFound } from '../../model/errors';
import type { Entities } from '../../platform/entities';
import type { Ports } from '../../platform/ports';
import { aroundWrites } from '../../storage/watching';
import { getProjectById, projectEntity, type StoredProject } from './store';

/** Twice what a write, and then a query that lags behind it, may take. */
const AWAKE_MS = 60_000;

export function wakingOnWrites(lab: Ports, { id, name }: StoredProject, entities: Entities): Entities {
  let awakeUntil = 0;
  let waking: Promise<number> | undefined;
  const isAhead = (until: number) => until > lab.now() + AWAKE_MS / 2;
  const record = () =>
    lab.entities.transact(async (transaction) => {
      const project = await getProjectById(transaction, id);
      if (!project) throw new NotFound('project', name);
      if (isAhead(project.awakeUntil)) return project.awakeUntil;
      const woken = { ...project, dueAt: Math.min(project.dueAt, lab.now()), awakeUntil: lab.now() + AWAKE_MS };
      transaction.put([projectEntity(woken)]);
      return woken.awakeUntil;
    });
  async function wake(): Promise<void> {
    if (!isAhead(awakeUntil)) awakeUntil = await (waking ??= record().finally(() => (waking = undefined)));
  }
  /** Before, so that a crash cannot leave work unseen, and after, in case the write was slow. */
  async function awake<Answer>(write: () => Promise<Answer>): Promise<Answer> {
    await wake();
    const answer = await write();
    await wake();
    return answer;
  }
  return aroundWrites(entities, awake);
}

/** After a visit that began at `beganAt` and found no work. It stays due if it may have been written to since. */
export function putOff(lab: Ports, id: string, beganAt: number, dueAt: number): Promise<void> {
  return lab.entities.transact(async (transaction) => {
    const project = await getProjectById(transaction, id);
    if (project && project.awakeUntil < beganAt) transaction.put([projectEntity({ ...project, dueAt })]);
  });
}

/** Has the job visit the project whose ports these are. */
export function wake({ entities }: Ports): Promise<void> {
  return entities.transact(async () => {});
}
