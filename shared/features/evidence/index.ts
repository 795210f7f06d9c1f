export { expireEvidence, keepEvidence } from './attach';
export { gatherEvidence } from './gather';
export { crashesOf, devicesOf } from './read';
export { evidenceRoutes } from './routes';
export { isWorthSending, roleOf } from './rules/files';
