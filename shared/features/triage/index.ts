export { listOpenFailures } from './open-failures';
export { queueRoutes } from './routes';
export type { FailureGroup } from './rules/groups';
