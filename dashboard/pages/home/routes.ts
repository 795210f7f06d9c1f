import { pagePaths } from '../../lib/paths';
import { page } from '../../shell/route';
import { HomePage } from './index';

export const routes = [page(pagePaths.home, HomePage, { menu: 'top', label: 'Modules', covers: ['/tests'] })];
