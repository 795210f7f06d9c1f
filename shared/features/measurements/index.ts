export { comparePerformance } from './compare';
export { RunMeasurements } from './ingest/collect';
export { updateMeasurements } from './job';
export { writeDigests } from './job/digest';
export { coverageRoutes } from './routes/coverage';
export { performanceRoutes } from './routes/performance';
export { halTotals, mergeHalCoverage } from './rules/hal-coverage';
export { readLists } from './store/lists';
