import { nameOf, type Entity } from '../../../platform/entities';
import { BlockWriter } from '../../../storage/blocks';
import type { Services } from '../../../storage/services';
import { changeIssue, type Issue } from '../../issues';
import { updateMeasurements } from '../../measurements';
import { getRuns, getTest, listPendingRuns, type PendingRun, type StoredTest, testKey } from '../../runs';
import { liveVariants, type ModuleState } from '../rules/module-state';
import { addState, readState } from '../store/module-state';
import { coversAnyBreakage } from '../store/triage';
import { commitModule, type Change } from './commit';
import { noNews } from './news';
import { nextState, type RunChange } from './next-state';
import { withdrawNotices } from './withdraw-notices';
import type { ModuleWork } from './work';

/** Gives the active known issues, as read after the given time in milliseconds. */
export type IssueSource = (after: number) => Promise<Issue[]>;

/** Takes in all that is pending or due in one module. Answers whether that has left it a known issue to look at. */
export async function updateModule(services: Services, module: string, issues: IssueSource): Promise<boolean> {
  for (;;) {
    const outcome = await attempt(services, module, issues);
    if (outcome !== 'overtaken') return outcome === 'issues-fixed';
  }
}

async function attempt(services: Services, module: string, issues: IssueSource) {
  const { entities, now } = services;
  // The Test is read first: if its version still stands at the commit, no other job has seen newer runs than this one.
  const test = (await getTest(entities, module)) ?? { version: 0 };
  const marks = await listPendingRuns(entities, module);
  if (marks.length === 0 && (test.dueAt ?? Infinity) > now()) return 'done';

  const changes = await changesOf(services, module, marks);
  for (const { document } of marks) if (document!.fixedIssue) await endIssue(services, document!.fixedIssue);
  await withdrawNotices(
    services,
    changes.flatMap(({ run, how }) => (how === 'deleted' ? run : [])),
  );
  const work = { services, module, blocks: new BlockWriter(services), version: test.version };
  const markedAt = marks.reduce((last, { document }) => Math.max(last, document!.since), 0);
  const change = await changeOf(work, test, changes, await issues(markedAt));

  // Measurements that cannot be updated keep the runs pending, and must not hold up the alerts.
  const [measured] = await Promise.allSettled([measure(services, module, changes)]);
  const isCommitted = await commitModule(work, change, measured.status === 'fulfilled' ? marks : []);
  if (measured.status === 'rejected') throw measured.reason;
  if (!isCommitted) return 'overtaken';
  return change?.news.fixedIssues.size ? 'issues-fixed' : 'done';
}

async function changesOf({ entities }: Services, module: string, marks: Entity<PendingRun>[]): Promise<RunChange[]> {
  const ofRuns = marks.filter(({ document }) => !document!.review && !document!.fixedIssue);
  const ids = ofRuns.map(({ key }) => ({ module, id: nameOf(key) }));
  const runs = ids.length > 0 ? await getRuns(entities, ids) : [];
  return ofRuns.flatMap(({ document }, at): RunChange[] => {
    const { since, removed, expired } = document!;
    const run = runs[at];
    const gone: RunChange[] = removed ? [{ run: removed, how: expired ? 'expired' : 'deleted', since }] : [];
    // A run that is both gone and there has moved to another build.
    return run ? [...gone, { run, how: 'added', since }] : gone;
  });
}

async function measure(services: Services, module: string, changes: readonly RunChange[]): Promise<void> {
  if (changes.length === 0) return;
  const added = changes.filter(({ how }) => how === 'added').map(({ run }) => run);
  const removed = changes.filter(({ how }) => how !== 'added').map(({ run }) => run);
  await updateMeasurements(services, { module, added, removed });
}

/** Undefined if the module stays as it is. */
async function changeOf(work: ModuleWork, test: StoredTest, changes: RunChange[], issues: Issue[]) {
  const before = await readState(work.services.entities, test);
  const news = noNews();
  const after = await nextState(work, before, changes, issues, news);
  const state = after.variants.length > 0 ? addState(work.blocks, after) : undefined;
  const dueAt = nextVisit(after, issues);
  const mayBeEmpty = !state && (test.isEmpty ?? changes.some(({ how }) => how !== 'added'));
  const isEmpty = mayBeEmpty && !(await hasRuns(work)) ? true : undefined;
  if (state === test.state && dueAt === test.dueAt && isEmpty === test.isEmpty) return undefined;
  await work.blocks.flush();
  return { test: { state, dueAt, isEmpty }, before, after, news } satisfies Change;
}

async function hasRuns({ services, module }: ModuleWork): Promise<boolean> {
  return (await services.entities.queryKeys({ kind: 'TestRun', ancestor: testKey(module), limit: 1 })).length > 0;
}

/** When the module will have gone quiet, or an issue that covers one of its breakages expires. */
function nextVisit(state: ModuleState, issues: readonly Issue[]): number | undefined {
  const covering = new Set(liveVariants(state).flatMap(({ coveringIssues }) => coveringIssues));
  const expiries = issues.flatMap(({ id, expiresAt }) => (expiresAt && covering.has(id) ? Date.parse(expiresAt) : []));
  const time = Math.min(state.silence?.tellAt ?? Infinity, ...expiries);
  return time === Infinity ? undefined : Math.ceil(time);
}

async function endIssue(services: Services, id: string): Promise<void> {
  if (await coversAnyBreakage(services.entities, id)) return;
  await changeIssue(services, id, (issue) => ({
    ...issue,
    fixedAt: issue.fixedAt ?? new Date(services.now()).toISOString(),
  }));
}
