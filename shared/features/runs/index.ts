export { buildEntities, forgetBuilds, listBuilds, restoreBuild } from './builds';
export { summarizeRun, runRoutes } from './routes/runs';
export {
  groupByBuild,
  type BuildOfRuns,
  buildOrder,
  isLater,
  orderingOf,
  placeOfRun,
  type BuildOrder,
  type BuildPlace,
  sortBuilds,
  type RunOfBuild,
} from './rules/build-order';
export { describeRun, endOfRun, marksOfFingerprint, moduleOf } from './rules/describe-run';
export { deviceEntities, deviceKeys, listDevices } from './store/device-info';
export {
  fixedIssueEntity,
  type PendingModule,
  type PendingRun,
  listPendingModules,
  countPendingRuns,
  listTasks,
  scanTasks,
  clearTasks,
  type ModuleTask,
  reviewEntity,
  pendingRunEntity,
  pendingRunKey,
  putRereadTask,
  removedRunEntity,
} from './store/pending-run';
export { listRuns, endOf } from './store/run-list';
export {
  forEachModule,
  getTest,
  testKey,
  moduleOfKey,
  listDueModules,
  listTests,
  newTestEntity,
  requireTest,
  type StoredTest,
  testEntity,
} from './store/test';
export {
  type StoredRun,
  getRuns,
  runKey,
  type RunQuery,
  type RunRef,
  findKeptRuns,
  amendEachRun,
  amendRuns,
  findRuns,
  findRunsLike,
  findRunRefs,
  scanRuns,
  hasRuns,
  countRunsOfBuild,
  variantFilter,
  buildFilter,
  runEntity,
  keepRunIds,
  runIdOf,
  requireRun,
  withUploadIds,
} from './store/test-run';
