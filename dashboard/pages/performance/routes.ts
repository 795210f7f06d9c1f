import { pagePaths } from '../../lib/paths';
import { lazyPage } from '../../shell/route';

export const routes = [
  lazyPage(pagePaths.performanceModules, () => import('./modules'), { menu: 'top', label: 'Performance' }),
  lazyPage(pagePaths.performance, () => import('./index')),
];
