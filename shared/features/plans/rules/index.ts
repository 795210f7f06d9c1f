export type { PlanRun } from './plan-run';
export { whatIsLacking } from './summary';
