import { pagePaths } from '../../lib/paths';
import { lazyPage } from '../../shell/route';

export const routes = [
  lazyPage(pagePaths.uploads, () => import('./index'), {
    menu: 'more',
    label: 'Uploads',
    hint: 'Add results, and see what became of them',
    covers: ['/uploads'],
  }),
  lazyPage(pagePaths.upload, () => import('./detail')),
];
