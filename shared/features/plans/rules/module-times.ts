import type { Invocation } from './plan-run';

/** They lie in the plan run's entity, which lists read. */
const MODULES_KEPT = 20;

export type ModuleTime = [module: string, ms: number, retryMs: number];

/** The modules that took longest, over all their ABIs and attempts. */
export function longestModules(invocations: readonly Invocation[]): ModuleTime[] {
  const times = new Map<string, ModuleTime>();
  const spentByCell = new Map<string, number>();
  for (const { members, retryOf } of invocations) {
    const isRetry = retryOf !== undefined;
    for (const { module, abi, ms } of members) {
      if (!ms) continue;
      const cell = `${abi}\0${module}`;
      const spent = spentByCell.get(cell) ?? 0;
      // What a retry says of a module includes its earlier attempts.
      const added = isRetry ? Math.max(ms - spent, 0) : ms;
      spentByCell.set(cell, spent + added);
      const [, total = 0, ofRetries = 0] = times.get(module) ?? [];
      times.set(module, [module, total + added, ofRetries + (isRetry && spent > 0 ? added : 0)]);
    }
  }
  return [...times.values()].sort((a, b) => b[1] - a[1]).slice(0, MODULES_KEPT);
}
