import { pagePaths } from '../../lib/paths';
import { lazyPage } from '../../shell/route';

export const routes = [
  lazyPage(pagePaths.coverageModules, () => import('./modules'), { menu: 'top', label: 'Coverage' }),
  lazyPage(pagePaths.coverage, () => import('./index')),
  lazyPage(pagePaths.planHalCoverage, () => import('./hal-apis')),
];
