export { gateRoutes } from './gate';
export { compareRoutes } from './routes';
