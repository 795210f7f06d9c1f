import pMap from 'p-map';
import { messageOf } from '../../model/errors';
import { batching } from '../../storage/batching';
import type { Services } from '../../storage/services';
import type { Step } from '../../storage/step';
import { type Issue, issuesByModule, listActiveIssues, statusOf } from '../issues';
import { listDueModules, listPendingModules, type PendingModule } from '../runs';
import { updateModule, type IssueSource } from './job/update-module';
import { NotRoutine } from './job/routine';

/** They share their calls. More would make fewer calls, but their values would outlive the young heap. */
const CONCURRENT_ROUTINE_MODULES = 100;
/** Enough to hide Datastore's latency, and few enough that several large modules fit in memory together. */
const CONCURRENT_MODULES = 8;
const DUE_MODULES_PER_JOB = 1000;

/** Updates each module that has pending runs, has gone quiet, or has a known issue that expired. */
export const updateModules: Step = async (unbatched, deadline) => {
  const services = { ...unbatched, entities: batching(unbatched.entities) };
  const { entities, log, now } = services;
  const [pending, due] = await Promise.all([
    listPendingModules(unbatched.entities),
    listDueModules(entities, now(), DUE_MODULES_PER_JOB),
  ]);
  const issues = issueSource(services);
  const updated = new Set<string>();
  const failures: string[] = [];
  const others = new Set([...pending.map(({ module }) => module), ...due]);
  const again: string[] = [];

  async function visit({ module, tasks }: PendingModule): Promise<void> {
    if (now() > deadline) return;
    try {
      if (await updateModule(services, module, issues, tasks)) again.push(module);
      updated.add(module);
    } catch (err) {
      if (err instanceof NotRoutine) return;
      log.error({ module, err }, 'module not updated');
      failures.push(`${module} (${messageOf(err)})`);
    }
    others.delete(module);
  }
  const visitEach = (modules: string[]) =>
    pMap(modules, (module) => visit({ module }), { concurrency: CONCURRENT_MODULES });

  const listed = pending.filter(({ tasks }) => tasks);
  await pMap(listed, visit, { concurrency: CONCURRENT_ROUTINE_MODULES });
  await visitEach([...others]);
  // Whether an issue has ended is known only once every module that it covers is up to date.
  await visitEach([...again]);
  if (failures.length > 0) throw new Error(`${failures.length} of the modules stay pending, such as ${failures[0]}`);
  return updated.size;
};

/** Reads the issues once a job, and again only for a module with work that is newer than that reading. */
function issueSource({ entities, now }: Services): IssueSource {
  let known: { readAt: number; issuesOf: Promise<(module: string) => Issue[]> } | undefined;
  return async (after, module) => {
    if (!known || known.readAt <= after)
      known = { readAt: now(), issuesOf: listActiveIssues(entities, now()).then(issuesByModule) };
    const issuesOf = await known.issuesOf.catch((error) => {
      known = undefined;
      throw error;
    });
    const nowMs = now();
    return issuesOf(module).filter((issue) => statusOf(issue, nowMs) === 'active');
  };
}
