export { ownerRoutes } from './routes';
export { isOwnerOf, type ModuleOwners, ownerFinder, type OwnerFinder, type Ownership } from './rules';
export { readOwnership } from './store';
