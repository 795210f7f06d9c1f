export { revokeToken } from './revoke';
export { accessRoutes } from './routes';
