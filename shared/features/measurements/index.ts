export { comparePerformance } from './compare';
export { RunMeasurements } from './ingest/collect';
export { updateMeasurements } from './job';
export { recountSeries } from './job/recount-series';
export { measurementRoutes } from './routes';
export { halTotals, mergeHalCoverage } from './rules/hal-coverage';
export { writeDigests } from './step';
export { measurementKeys } from './store/children';
export { readLists } from './store/lists';
