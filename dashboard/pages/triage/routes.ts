import { pagePaths } from '../../lib/paths';
import { lazyPage } from '../../shell/route';

export const routes = [
  lazyPage(
    pagePaths.triage,
    () => import('./queue'),
    { menu: 'top', label: 'Triage', covers: ['/triage'] },
    { menu: 'triage', label: 'Queue' },
  ),
  lazyPage(pagePaths.cluster, () => import('./cluster')),
  lazyPage(pagePaths.flakyCases, () => import('./flaky'), { menu: 'triage', label: 'Flaky cases' }),
  lazyPage(pagePaths.knownIssues, () => import('./known-issues'), { menu: 'triage', label: 'Known issues' }),
  lazyPage(pagePaths.owners, () => import('./owners'), { menu: 'triage', label: 'Owners' }),
];
