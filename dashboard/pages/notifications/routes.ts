import { pagePaths } from '../../lib/paths';
import { lazyPage } from '../../shell/route';

export const routes = [
  lazyPage(pagePaths.notifications, () => import('./index'), { menu: 'top', label: 'Notifications' }),
];
