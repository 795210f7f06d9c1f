export { judgeFailures, readStanding, type Standing } from './case-standing';
export { breakageRoutes } from './routes';
export { readHistories } from './store/module-state';
export { updateModules } from './step';
export { countWaitingRuns, splitVariants } from './job/split-variants';
export { findLastPasses } from './last-passes';
export { listModulesByProduct } from './store/triage';
