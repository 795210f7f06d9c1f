export { revokeToken } from './revoke';
export { accessRoutes } from './routes';
export { storeSessionsApart } from '../../auth/store';
