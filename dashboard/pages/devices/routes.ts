import { pagePaths } from '../../lib/paths';
import { lazyPage } from '../../shell/route';

export const routes = [lazyPage(pagePaths.devices, () => import('./index'), { menu: 'top', label: 'Devices' })];
