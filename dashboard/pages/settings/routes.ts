import { pagePaths } from '../../lib/paths';
import { lazyPage } from '../../shell/route';

export const routes = [
  lazyPage(pagePaths.settings, () => import('./index'), {
    menu: 'top',
    label: 'Settings',
    covers: ['/settings', '/favorites'],
  }),
  lazyPage(pagePaths.favorites, () => import('./favorites'), { menu: 'settings', label: 'Favourites' }),
  lazyPage(pagePaths.tokens, () => import('./tokens'), { menu: 'settings', label: 'Tokens', role: 'administrator' }),
  lazyPage(pagePaths.webhooks, () => import('./webhooks'), {
    menu: 'settings',
    label: 'Webhooks',
    role: 'administrator',
  }),
  lazyPage(pagePaths.deliveries, () => import('./deliveries'), {
    menu: 'settings',
    label: 'Deliveries',
    role: 'administrator',
  }),
];
