export { activityRoutes } from './activity';
export { metricRoutes } from './metrics';
export { runUpkeep } from './step';
export { UPKEEP_KEY } from './store';
