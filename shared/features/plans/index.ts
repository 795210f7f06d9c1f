export { correctPlanRuns, forgetStaleInvocations, type InvocationRef } from './forget';
export { UploadPlans } from './ingest';
export { listBuildsOfPlans, mergePlanParts } from './migrate';
export { getPlanRun, planRunIdsOfBuild, requirePlanRun } from './read';
export { planRoutes } from './routes/plans';
export { cellsOf } from './rules/matrix';
export type { PlanRun } from './rules/plan-run';
export { completePlanReports } from './step';
