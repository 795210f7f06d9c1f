// Shares the alert job among the projects.
import pMap from 'p-map';
import type { JobOutcome } from '../../model/api/jobs';
import { NotFound } from '../../model/errors';
import type { Ports } from '../../platform/ports';
import { createServices } from '../../storage/services';
import { watchingDueTimes } from '../../storage/watching';
import { eraseProject } from './life';
import { oncePerProject } from './ports';
import { getProject, listDueProjects, type StoredProject } from './store';
import { putOff } from './waking';

/** How long a busy project works before every other has had its turn. */
export const TURN_MS = 60_000;
/** Beside `default`. Each holds several modules in memory. */
const CONCURRENT_PROJECTS = 2;

/** One project's steps, for about `TURN_MS`. They start nothing new after `deadline`. */
export type Turn = (deadline: number) => Promise<{ outcome: JobOutcome; isCutShort: boolean }>;

/** Without a name, the job of `default` and of each project that is due. It answers with what was done in the one named. */
export function jobInTurns(ports: Ports, turnOf: (ports: Ports) => Turn) {
  const lab = createServices(ports);
  const ownTurn = turnOf(ports);
  const visitOf = oncePerProject(lab, (project) => {
    const { entities, nextDueAt } = watchingDueTimes(project.entities);
    return { turn: turnOf({ ...project, entities }), nextDueAt };
  });

  async function visit(project: StoredProject, deadline: number): ReturnType<Turn> {
    const beganAt = lab.now();
    if (project.deletedAt) {
      await eraseProject(lab, project, Math.min(deadline, beganAt + TURN_MS));
      return { outcome: {}, isCutShort: false };
    }
    const { turn, nextDueAt } = visitOf(project);
    const done = await turn(deadline);
    const isIdle = !done.isCutShort && !Object.values(done.outcome).some(Boolean);
    if (isIdle && project.awakeUntil < beganAt) await putOff(lab, project.id, beganAt, await nextDueAt(beganAt));
    return done;
  }

  return async (deadline = Infinity, name?: string): Promise<JobOutcome> => {
    const named = name === undefined ? undefined : await getProject(lab.entities, name);
    if (name !== undefined && !named) throw new NotFound('project', name);
    const total: JobOutcome = {};
    /** By project. One that fails stops no other, and gets no further turn in this job. */
    const failures = new Map<string, unknown>();
    let hasMore = true;
    async function take(id: string, turn: () => ReturnType<Turn>): Promise<JobOutcome> {
      const done = failures.has(id) ? undefined : await turn().catch((error: unknown) => void failures.set(id, error));
      if (done?.isCutShort) hasMore = true;
      return done?.outcome ?? {};
    }
    async function visitOthers(): ReturnType<Turn> {
      const takeInTime = async (project: StoredProject) =>
        lab.now() <= deadline && take(project.id, () => visit(project, deadline));
      await pMap(await listDueProjects(lab.entities, lab.now()), takeInTime, { concurrency: CONCURRENT_PROJECTS });
      return { outcome: {}, isCutShort: false };
    }
    do {
      hasMore = false;
      const [outcome] = await Promise.all([
        take('own', () => (named ? visit(named, deadline) : ownTurn(deadline))),
        !named && take('others', visitOthers),
      ]);
      for (const [step, count] of Object.entries(outcome)) total[step] = (total[step] ?? 0) + count;
    } while (hasMore && lab.now() <= deadline);
    if (failures.size > 0) throw failures.get('own') ?? [...failures.values()][0];
    return total;
  };
}
