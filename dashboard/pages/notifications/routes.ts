import { pagePaths } from '../../lib/paths';
import { lazyPage } from '../../shell/route';

export const routes = [
  lazyPage(pagePaths.notifications, () => import('./index'), {
    menu: 'more',
    label: 'Notifications',
    hint: 'What broke or was fixed, as it was told',
  }),
];
