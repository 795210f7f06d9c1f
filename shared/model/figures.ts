import type { Figures } from './api/report';
import type { TestSummary } from './api/tests';

/** Home's figures. */
export function figuresOf(modules: readonly TestSummary[]): Figures {
  const total = (countOf: (module: TestSummary) => number | boolean) =>
    modules.reduce((sum, module) => sum + Number(countOf(module)), 0);
  return {
    failingModules: total((each) => each.failCount > 0),
    newCount: total((each) => each.newCount),
    failCount: total((each) => each.failCount),
    flakyCount: total((each) => each.flakyCount),
    passCount: total((each) => each.passCount),
    staleModules: total((each) => each.stale),
  };
}
