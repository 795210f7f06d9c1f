export { searchRoutes } from './routes';
export { indexAllForSearch, indexForSearch } from './step';
