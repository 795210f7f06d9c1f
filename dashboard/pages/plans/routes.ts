import { pagePaths } from '../../lib/paths';
import { lazyPage, page } from '../../shell/route';
import PlanRunPage from './plan-run';

export const routes = [
  lazyPage(pagePaths.plans, () => import('./index'), { menu: 'top', label: 'Plans', covers: ['/plans', '/plan-runs'] }),
  lazyPage(pagePaths.planBuild, () => import('./build')),
  page(pagePaths.planRun, PlanRunPage),
];
