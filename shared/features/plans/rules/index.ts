export { byBuild, ownResults, targetKey, testedAtMs } from './builds';
export type { PlanRunOutline } from './plan-run';
export { isPartOfPlan, whatIsLacking } from './summary';
