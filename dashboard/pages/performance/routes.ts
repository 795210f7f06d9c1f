import { pagePaths } from '../../lib/paths';
import { lazyPage } from '../../shell/route';

export const routes = [
  lazyPage(pagePaths.performanceModules, () => import('./modules'), {
    menu: 'more',
    label: 'Performance',
    hint: 'Trends and regressions',
  }),
  lazyPage(pagePaths.performance, () => import('./index')),
];
