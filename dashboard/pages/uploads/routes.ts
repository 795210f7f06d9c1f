import { pagePaths } from '../../lib/paths';
import { lazyPage } from '../../shell/route';

export const routes = [
  lazyPage(pagePaths.uploads, () => import('./index'), { menu: 'top', label: 'Uploads', covers: ['/uploads'] }),
  lazyPage(pagePaths.upload, () => import('./detail')),
];
