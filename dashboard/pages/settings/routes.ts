import { pagePaths } from '../../lib/paths';
import { lazyPage } from '../../shell/route';

export const routes = [
  lazyPage(pagePaths.settings, () => import('./index'), {
    menu: 'tools',
    label: 'Settings',
    covers: ['/settings', '/favorites'],
  }),
  lazyPage(pagePaths.favorites, () => import('./favorites'), { menu: 'settings', label: 'Favourites' }),
  lazyPage(pagePaths.access, () => import('./access'), { menu: 'settings', label: 'Access', role: 'administrator' }),
  lazyPage(pagePaths.tokens, () => import('./tokens'), { menu: 'settings', label: 'Tokens', role: 'administrator' }),
  lazyPage(pagePaths.buildSettings, () => import('./builds'), {
    menu: 'settings',
    label: 'Builds',
    role: 'administrator',
  }),
  lazyPage(pagePaths.tracker, () => import('./tracker'), {
    menu: 'settings',
    label: 'Bug tracker',
    role: 'administrator',
  }),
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
  lazyPage(pagePaths.projectSettings, () => import('./project'), {
    menu: 'settings',
    label: 'This project',
    role: 'administrator',
    onlyFor: 'project',
  }),
  lazyPage(pagePaths.projects, () => import('./projects'), {
    menu: 'settings',
    label: 'All projects',
    role: 'administrator',
    onlyFor: 'lab',
  }),
];
