export { byBuild, ownResults, targetKey, testedAtMs } from './builds';
export type { PlanRun } from './plan-run';
export { isPartOfPlan, whatIsLacking } from './summary';
