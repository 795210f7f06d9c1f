import { pagePaths } from '../../lib/paths';
import { lazyPage } from '../../shell/route';

export const routes = [
  lazyPage(pagePaths.builds, () => import('./index'), { menu: 'top', label: 'Builds', covers: ['/builds'] }),
  lazyPage(pagePaths.build, () => import('./build')),
  lazyPage(pagePaths.requirements, () => import('./requirements'), { menu: 'settings', label: 'Requirements' }),
];
