import { pagePaths } from '../../lib/paths';
import { lazyPage, page } from '../../shell/route';
import ModulePage from './index';

export const routes = [
  page(pagePaths.module, ModulePage),
  lazyPage(pagePaths.runs, () => import('./runs')),
  lazyPage(pagePaths.breakages, () => import('./breakages')),
];
