export { metricRoutes } from './metrics';
export { keepUp } from './step';
export { UPKEEP_KEY } from './store/upkeep';
