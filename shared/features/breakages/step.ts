import pMap from 'p-map';
import { messageOf } from '../../model/errors';
import type { Services } from '../../storage/services';
import type { Step } from '../../storage/step';
import { type Issue, listActiveIssues, statusOf } from '../issues';
import { listDueModules, listPendingModules } from '../runs';
import { updateModule, type IssueSource } from './job/update-module';

/** Enough to hide Datastore's latency, and few enough that several large modules fit in memory together. */
const CONCURRENT_MODULES = 8;
const DUE_MODULES_PER_JOB = 1000;

/** Updates each module that has pending runs, has gone quiet, or has a known issue that expired. */
export const updateModules: Step = async (services, deadline) => {
  const { entities, log, now } = services;
  const [pending, due] = await Promise.all([
    listPendingModules(entities),
    listDueModules(entities, now(), DUE_MODULES_PER_JOB),
  ]);
  const issues = issueSource(services);
  const updated = new Set<string>();
  const failures: string[] = [];
  const again: string[] = [];

  async function visit(module: string): Promise<void> {
    if (now() > deadline) return;
    try {
      if (await updateModule(services, module, issues)) again.push(module);
      updated.add(module);
    } catch (err) {
      log.error({ module, err }, 'module not updated');
      failures.push(`${module} (${messageOf(err)})`);
    }
  }
  await pMap(new Set([...pending, ...due]), visit, { concurrency: CONCURRENT_MODULES });
  // Whether an issue has ended is known only once every module that it covers is up to date.
  await pMap([...again], visit, { concurrency: CONCURRENT_MODULES });
  if (failures.length > 0) throw new Error(`${failures.length} of the modules stay pending, such as ${failures[0]}`);
  return updated.size;
};

/** Reads the issues once a job, and again only for a module with work that is newer than that reading. */
function issueSource({ entities, now }: Services): IssueSource {
  let known: { readAt: number; issues: Issue[] } | undefined;
  return async (after) => {
    if (!known || known.readAt <= after) known = { readAt: now(), issues: await listActiveIssues(entities, now()) };
    return known.issues.filter((issue) => statusOf(issue, now()) === 'active');
  };
}
