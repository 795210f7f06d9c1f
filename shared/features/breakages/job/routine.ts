// Most updates are routine: a small module gains or loses runs of its newest build, or gains a new build. Many of
// those run side by side, from the tasks that the job listed at its start, and read only by key, so they share calls.
// One that proves to be anything else is given up, and done afterwards from a listing of its own.
import type { ModuleTask, StoredRun, StoredTest } from '../../runs';
import type { ModuleState } from '../rules/module-state';

/** These bound the memory of the modules that are updated together. */
const MAX_CASES = 20_000;
const MAX_FAILURES = 200;
const MAX_TASKS = 100;

export class NotRoutine extends Error {}

/** A listing that lags can lack the run that ends a silence, or have a check that has been made. */
export function requireRoutineTasks(test: StoredTest, tasks: readonly ModuleTask[], nowMs: number): void {
  const isDue = (test.dueAt ?? Infinity) <= nowMs;
  if (isDue || tasks.length > MAX_TASKS || tasks.some(({ type }) => type === 'check-issue')) throw new NotRoutine();
}

export function requireSmall({ variants }: ModuleState, runs: readonly StoredRun[]): void {
  const isLarge = [...variants, ...runs].some(
    ({ passCount, failCount }) => passCount > MAX_CASES || failCount > MAX_FAILURES,
  );
  if (isLarge || runs.some(({ cases }) => cases.count > MAX_CASES)) throw new NotRoutine();
}
