export { compareRoutes } from './routes';
