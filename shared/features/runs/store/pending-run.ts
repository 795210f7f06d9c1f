// The work that waits for the alert job. Nearly all of it is about runs, hence the name of its kind.
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { nameOf, type Entities, type Entity, type Key, type Transaction } from '../../../platform/entities';
import { Kind } from '../../../storage/kind';
import { moduleOfKey, testKey } from './test';
import type { StoredRun } from './test-run';

export type ModuleTask = { module: string; sinceMs: number } & (
  | /** `replaces` is the same run in another build, whose deletion the job has yet to see. */
    { type: 'add-run'; runId: string; replaces?: StoredRun }
    /** The job undoes all that a `deleted` run showed, and keeps what an `expired` one did. */
  | { type: 'remove-run'; runId: string; run: StoredRun; why: 'deleted' | 'expired' }
  /** Its upload was read again, which is no arrival. `replaces` is what the job last saw of it, if that differs. */
  | { type: 'reread-run'; runId: string; replaces?: StoredRun }
  /** The known issues have changed. `requestId` tells one such task from the next. */
  | { type: 'review'; requestId: string }
  /** A case under this known issue was fixed, and may have been its last. */
  | { type: 'check-issue'; issueId: string }
);

/** A task as it is stored. A removed run's blocks stay for as long as this names them. */
interface PendingRun {
  since: number;
  removed?: StoredRun;
  expired?: boolean;
  review?: string;
  fixedIssue?: string;
  reread?: string;
}

const TASKS = new Kind<[module: string, name: string], PendingRun>('PendingRun', ([module, name]) => [
  ...testKey(module),
  name,
]);

function taskOf(key: Key, { since, removed, expired, review, fixedIssue, reread }: PendingRun): ModuleTask {
  const base = { module: moduleOfKey(key), sinceMs: since };
  const runId = nameOf(key);
  if (review) return { ...base, type: 'review', requestId: review };
  if (fixedIssue) return { ...base, type: 'check-issue', issueId: fixedIssue };
  if (reread) return { ...base, type: 'reread-run', runId: reread, replaces: removed };
  if (!removed || expired === undefined) return { ...base, type: 'add-run', runId, replaces: removed };
  return { ...base, type: 'remove-run', runId, run: removed, why: expired ? 'expired' : 'deleted' };
}

/** A later task about the same run or issue takes the place of an earlier one. */
function keyOf(task: ModuleTask): Key {
  if (task.type === 'review') return TASKS.key([task.module, 'review']);
  if (task.type === 'reread-run') return TASKS.key([task.module, `reread-${task.runId}`]);
  return TASKS.key([task.module, task.type === 'check-issue' ? `issue-${task.issueId}` : task.runId]);
}

function documentOf(task: ModuleTask): PendingRun {
  const since = task.sinceMs;
  switch (task.type) {
    case 'add-run':
      return { since, removed: task.replaces };
    case 'remove-run':
      return { since, removed: task.run, expired: task.why === 'expired' };
    case 'reread-run':
      return { since, reread: task.runId, removed: task.replaces };
    case 'review':
      return { since, review: task.requestId };
    case 'check-issue':
      return { since, fixedIssue: task.issueId };
  }
}

function taskEntity(task: ModuleTask): Entity<PendingRun> {
  return { key: keyOf(task), document: documentOf(task) };
}

/** A run's task is written in the commit that adds or removes the run. */
export function pendingRunKey(module: string, runId: string): Key {
  return TASKS.key([module, runId]);
}

/** What `addedRunEntity` must find. A run that names no build can be deleted from one build and come back in another. */
export function keysForAddedRun({ module, id, build, systemBuild, testBuild }: StoredRun): Key[] {
  return build || systemBuild || testBuild ? [] : [pendingRunKey(module, id)];
}

/** A deletion that the alert job has yet to see stays on the task. */
export function addedRunEntity(run: StoredRun, find: (key: Key) => Entity | undefined, sinceMs: number): Entity {
  const { removed, expired } = (keysForAddedRun(run).map(find)[0]?.document ?? {}) as Partial<PendingRun>;
  const replaces = expired ? undefined : removed;
  return taskEntity({ type: 'add-run', module: run.module, runId: run.id, sinceMs, replaces });
}

export function removedRunEntity(run: StoredRun, why: 'deleted' | 'expired', sinceMs: number): Entity {
  return taskEntity({ type: 'remove-run', module: run.module, runId: run.id, run, why, sinceMs });
}

/** `before` is the run that this transaction replaces. */
export async function putRereadTask(transaction: Transaction, before: StoredRun, isChanged: boolean, sinceMs: number) {
  const task = { type: 'reread-run', module: before.module, runId: before.id, sinceMs } as const;
  const [waiting] = await transaction.get<PendingRun>([keyOf(task)]);
  const replaces = waiting?.document!.removed ?? (isChanged ? before : undefined);
  transaction.put([taskEntity({ ...task, replaces })]);
}

/** Has the job take in a run once more, as it does a new one: only the run's own build and later ones are replayed. */
export async function renewRunTask(transaction: Transaction, module: string, runId: string, now: number) {
  const key = pendingRunKey(module, runId);
  const waiting = (await transaction.get<PendingRun>([key]))[0]?.document;
  // A job that is under way clears a task only if it has not changed.
  transaction.put([{ key, document: { ...waiting, since: waiting ? waiting.since + 1 : now } }]);
}

export function reviewEntity(module: string, sinceMs: number): Entity {
  return taskEntity({ type: 'review', module, requestId: randomUUID(), sinceMs });
}

/** Those of the modules that the job has not looked at since the known issues changed. */
export async function findAwaitingReview(entities: Entities, modules: readonly string[]): Promise<Set<string>> {
  const tasks = await TASKS.getEach(
    entities,
    modules.map((module) => [module, 'review']),
  );
  return new Set(modules.filter((_, at) => tasks[at]));
}

export function fixedIssueEntity(module: string, issueId: string, sinceMs: number): Entity {
  return taskEntity({ type: 'check-issue', module, issueId, sinceMs });
}

/** Of one module, or of all. */
export async function* scanTasks(entities: Entities, module?: string): AsyncGenerator<ModuleTask> {
  const ancestor = module === undefined ? undefined : testKey(module);
  for await (const { key, document } of TASKS.scan(entities, { ancestor })) yield taskOf(key, document);
}

/** Among the first `limit` tasks, of which it reads the keys alone. With more tasks than that, a run may wait behind them. */
export async function countPendingRuns(entities: Entities, limit: number, module?: string): Promise<number> {
  const keys = await TASKS.keys(entities, { ancestor: module === undefined ? undefined : testKey(module) }, limit);
  return keys.length === limit ? limit : keys.filter((key) => !/^(review$|issue-)/.test(nameOf(key))).length;
}

export async function listTasks(entities: Entities, module: string): Promise<ModuleTask[]> {
  const tasks: ModuleTask[] = [];
  for await (const task of scanTasks(entities, module)) tasks.push(task);
  return tasks;
}

export interface PendingModule {
  module: string;
  /** As a query over all modules found them, which may lag. Absent once too many have been found to keep. */
  tasks?: ModuleTask[];
}

/** The task of a removed run has a kilobyte or two. */
const TASKS_KEPT = 50_000;

/** Those that have waited longest come first, so that a job that runs out of time starves none. */
export async function listPendingModules(entities: Entities): Promise<PendingModule[]> {
  const modules = new Map<string, PendingModule & { sinceMs: number }>();
  let count = 0;
  for await (const task of scanTasks(entities)) {
    const { module, sinceMs } = task;
    const pending = modules.get(module) ?? { module, sinceMs, tasks: [] };
    pending.sinceMs = Math.min(pending.sinceMs, sinceMs);
    if (++count > TASKS_KEPT) pending.tasks = undefined;
    pending.tasks?.push(task);
    modules.set(module, pending);
  }
  return [...modules.values()].sort((left, right) => left.sinceMs - right.sinceMs);
}

/**
 * A task that was written again since it was read stands for work that has not been done, and stays. Answers
 * whether all were still as they were read.
 */
export async function clearTasks(transaction: Transaction, tasks: readonly ModuleTask[]): Promise<boolean> {
  if (tasks.length === 0) return true;
  const stored = await transaction.get<PendingRun>(tasks.map(keyOf));
  const isDone = (task: ModuleTask, at: number) =>
    stored[at] && isDeepStrictEqual(task, taskOf(stored[at].key, stored[at].document!));
  const done = tasks.filter(isDone);
  transaction.delete(done.map(keyOf));
  return done.length === tasks.length;
}
