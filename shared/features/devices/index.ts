export { listSuspects, usedDevices } from './list';
export { deviceRoutes } from './routes';
export type { Session } from './rules/use';
export { reviewDevices } from './step';
export { sessionsBetween } from './store';
