import { pagePaths } from '../../lib/paths';
import { page } from '../../shell/route';
import { RunPage } from './index';

export const routes = [page(pagePaths.run, RunPage)];
