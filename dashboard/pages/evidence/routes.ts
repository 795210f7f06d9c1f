import { pagePaths } from '../../lib/paths';
import { lazyPage } from '../../shell/route';

export const routes = [lazyPage(pagePaths.evidence, () => import('./index'))];
