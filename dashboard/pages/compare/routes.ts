import { pagePaths } from '../../lib/paths';
import { lazyPage } from '../../shell/route';

export const routes = [
  lazyPage(pagePaths.compare, () => import('./index'), {
    menu: 'more',
    label: 'Compare',
    hint: 'What changed between two builds',
  }),
];
