import { pagePaths } from '../../lib/paths';
import { lazyPage } from '../../shell/route';

export const routes = [
  lazyPage(pagePaths.coverageModules, () => import('./modules'), {
    menu: 'more',
    label: 'Coverage',
    hint: 'Lines and HAL APIs that tests reach',
  }),
  lazyPage(pagePaths.coverage, () => import('./index')),
  lazyPage(pagePaths.planHalCoverage, () => import('./hal-apis')),
];
