export { verdictsBetween } from './list';
export { readinessRoutes } from './routes';
export { reviewBuilds } from './step';
