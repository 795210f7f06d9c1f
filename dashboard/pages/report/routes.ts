import { pagePaths } from '../../lib/paths';
import { lazyPage } from '../../shell/route';

export const routes = [
  lazyPage(pagePaths.report, () => import('./index'), { menu: 'more', label: 'Report', hint: 'How the week went' }),
  lazyPage(pagePaths.reportSettings, () => import('./settings'), { menu: 'settings', label: 'Weekly report' }),
];
