export { judgeFailures } from './case-standing';
export { updateModules } from './job';
export { breakageRoutes } from './routes/breakages';
export { triageRoutes } from './routes/triage';
export { variantRoutes } from './routes/variants';
export { readHistories } from './store/module-state';
