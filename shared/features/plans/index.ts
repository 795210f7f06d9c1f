export { correctPlanRuns, forgetStaleInvocations, type InvocationRef } from './forget';
export { UploadPlans } from './ingest';
export { listBuildsOfPlans, mergePlanParts } from './migrate';
export { listPlanRuns } from './list';
export { moduleTimesBetween } from './module-times';
export { getOutline, outlinesOfBuild } from './outline';
export { getPlanRun, requirePlanRun } from './read';
export { planRoutes } from './routes/plans';
export { cellsOf } from './rules/matrix';
export type { PlanRun, PlanRunOutline } from './rules/plan-run';
export { readWithSteadyRuns } from './steady-runs';
export { completePlanReports } from './step';
export { changePlanRun, type NewPlanRun } from './write';
export { summarizePlanRun } from './rules/summary';
export {
  clearPlanChanges,
  getStoredPlanRun,
  listPlanChanges,
  type PlanChange,
  type PlanRunQuery,
  scanPlanRuns,
  type StoredPlanRun,
} from './store';
export { useChangeEntity } from './store';
