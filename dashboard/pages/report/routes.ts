import { pagePaths } from '../../lib/paths';
import { lazyPage } from '../../shell/route';

export const routes = [
  lazyPage(pagePaths.report, () => import('./index'), { menu: 'top', label: 'Report' }),
  lazyPage(pagePaths.reportSettings, () => import('./settings'), { menu: 'settings', label: 'Weekly report' }),
];
