import { inBatches } from '../../../model/lists';
import type { EntityReader } from '../../../platform/entities';
import type { Services } from '../../../storage/services';
import { type Commit, swapVersion } from '../../../storage/versioned';
import { applyIssueEvent, type Issue } from '../../issues';
import { updateMeasurements } from '../../measurements';
import {
  clearTasks,
  getRuns,
  getTest,
  hasRuns,
  listTasks,
  type ModuleTask,
  type StoredTest,
  testEntity,
} from '../../runs';
import { liveVariants, type ModuleState } from '../rules/module-state';
import { summarizeModule } from '../rules/module-summary';
import { addState, readState } from '../store/module-state';
import { noteTextChange } from '../store/texts';
import { coversAnyBreakage, updateTriage } from '../store/triage';
import { Effects, withdrawDeletedBuilds } from './effects';
import { nextState, type RunChange } from './next-state';
import { NotRoutine, requireRoutineTasks, requireSmall } from './routine';
import type { ModuleWork } from './work';

/** Leaves room for the notifications within the legacy 500 entities a commit. */
const TASKS_PER_COMMIT = 200;

/** Gives the active known issues that may apply to a module, as read after the given time. */
export type IssueSource = (afterMs: number, module: string) => Promise<Issue[]>;

/**
 * Does all that is pending or due in one module. Answers whether that has left it a known issue to look at. Given the
 * `listed` tasks it makes a routine update, or throws `NotRoutine`.
 */
export async function updateModule(
  services: Services,
  module: string,
  issueSource: IssueSource,
  listed?: ModuleTask[],
): Promise<boolean> {
  const { entities, now } = services;
  const readTest = async (reader: EntityReader) => (await getTest(reader, module)) ?? { version: 0 };
  let afterCommit: (() => Promise<boolean>) | undefined;

  // The Test is read first: if its version still stands at the commit, no other job has seen newer runs than this one.
  await swapVersion<StoredTest>(services, readTest, async (test, blocks) => {
    afterCommit = undefined;
    const tasks = listed ?? (await listTasks(entities, module));
    if (listed) requireRoutineTasks(test, listed, now());
    if (tasks.length === 0 && (test.dueAt ?? Infinity) > now()) return undefined;

    const changes = await runChangesOf(services, tasks);
    const before = await readState(entities, test);
    if (listed) requireSmall(before, runsThatWere(changes, 'added'));
    for (const task of tasks) if (task.type === 'check-issue') await checkIssue(services, task.issueId);
    await withdrawDeletedBuilds(services, runsThatWere(changes, 'deleted'));
    const issues = await issueSource(
      tasks.reduce((last, { sinceMs }) => Math.max(last, sinceMs), 0),
      module,
    );
    const work = {
      services,
      module,
      blocks,
      effects: new Effects(blocks),
      version: test.version,
      isRoutine: listed !== undefined,
    };
    const commitState = await prepareState(work, test, before, changes, issues);

    // Measurements that cannot be updated keep the tasks pending, and must not hold up the alerts.
    const [measured] = await Promise.allSettled([measure(services, module, changes)]);
    if (listed && measured.status === 'rejected') throw new NotRoutine();
    const [first = [], ...rest] = inBatches(measured.status === 'fulfilled' ? tasks : [], TASKS_PER_COMMIT);
    afterCommit = async () => {
      if (measured.status === 'rejected') throw measured.reason;
      // Tasks that a crash leaves behind here do no harm, since taking a run in twice changes nothing.
      for (const batch of rest) await entities.transact((transaction) => clearTasks(transaction, batch));
      return commitState !== undefined && work.effects.fixedIssues.size > 0;
    };
    return async (transaction) => {
      const areAsRead = await clearTasks(transaction, first);
      // They were listed before the Test was read, so another job may have done them.
      if (listed && !areAsRead) throw new NotRoutine();
      await commitState?.(transaction);
    };
  });
  return (await afterCommit?.()) ?? false;
}

async function runChangesOf({ entities }: Services, tasks: ModuleTask[]): Promise<RunChange[]> {
  const ofRuns = tasks.filter((task) => 'runId' in task);
  const refs = ofRuns.map(({ module, runId }) => ({ module, id: runId }));
  const runs = await getRuns(entities, refs);
  return ofRuns.flatMap((task, at) => {
    const { sinceMs } = task;
    const changes: RunChange[] = [];
    if (task.type === 'remove-run') changes.push({ run: task.run, how: task.why, sinceMs });
    else if (task.replaces) changes.push({ run: task.replaces, how: 'deleted', sinceMs });
    // A run that is both removed and there has moved to another build.
    if (runs[at]) changes.push({ run: runs[at], how: task.type === 'reread-run' ? 'reread' : 'added', sinceMs });
    return changes;
  });
}

function runsThatWere(changes: readonly RunChange[], ...ways: RunChange['how'][]) {
  return changes.flatMap(({ run, how }) => (ways.includes(how) ? run : []));
}

async function measure(services: Services, module: string, changes: readonly RunChange[]): Promise<void> {
  if (changes.length === 0) return;
  // A run that was read again is taken out and put back. It may also still wait to be added.
  const added = [...new Map(runsThatWere(changes, 'added', 'reread').map((run) => [run.id, run])).values()];
  const removed = runsThatWere(changes, 'deleted', 'expired', 'reread');
  const hasLostRuns = runsThatWere(changes, 'deleted', 'expired').length > 0;
  await updateMeasurements(services, { module, added, removed, isOnlyReread: !hasLostRuns });
}

/** Undefined if the module stays as it is. */
async function prepareState(
  work: ModuleWork,
  test: StoredTest,
  before: ModuleState,
  changes: RunChange[],
  issues: Issue[],
): Promise<Commit | undefined> {
  const { services, module, blocks, effects, version } = work;
  const after = await nextState(work, before, changes, issues);
  effects.finish();
  const { state, packedState } = after.variants.length > 0 || after.uncounted ? await addState(blocks, after) : {};
  const dueAt = nextVisitMs(after, issues);
  const mayBeEmpty = !state && (test.isEmpty ?? changes.some(({ how }) => how !== 'added'));
  const isEmpty = mayBeEmpty && !(await hasRuns(services.entities, { module })) ? true : undefined;
  if (state === test.state && dueAt === test.dueAt && isEmpty === test.isEmpty) return undefined;
  return async (transaction) => {
    transaction.put([
      testEntity(module, { state, packedState, dueAt, isEmpty, version: version + 1 }, summarizeModule(after)),
    ]);
    updateTriage(transaction, module, before, after);
    noteTextChange(transaction, work, before, after);
    await effects.commit(services, transaction, module);
  };
}

/** When the module will have gone quiet, or an issue that covers one of its breakages expires. */
function nextVisitMs(state: ModuleState, issues: readonly Issue[]): number | undefined {
  const covering = new Set(liveVariants(state).flatMap(({ coveringIssues }) => coveringIssues));
  const expiries = issues.flatMap(({ id, expiresAt }) => (expiresAt && covering.has(id) ? Date.parse(expiresAt) : []));
  const time = Math.min(state.silence?.tellAtMs ?? Infinity, ...expiries);
  return time === Infinity ? undefined : Math.ceil(time);
}

async function checkIssue({ entities, now }: Services, id: string): Promise<void> {
  const event = { type: 'case-fixed', coversOthers: await coversAnyBreakage(entities, id), nowMs: now() } as const;
  await entities.transact((transaction) => applyIssueEvent(transaction, id, event));
}
