import { holdsRole } from '../../shared/model/caller';
import { DEFAULT_PROJECT } from '../../shared/model/projects';
import { usePath } from '../lib/location';
import { BASE_PATH, pagePaths, PROJECT } from '../lib/paths';
import { withScope } from '../lib/product';
import { useProjects, useSession } from '../lib/session';
import type { MenuLink, PageRoute } from './route';
import { behindSignIn } from './sign-in';

const folders = import.meta.glob<PageRoute[]>('../pages/*/routes.ts', { eager: true, import: 'routes' });
const patterns: string[] = Object.values(pagePaths).map(({ pattern }) => pattern);

/** The pages that each folder's `routes.ts` gives, in the order of `pagePaths`. */
export const routes = Object.values(folders)
  .flat()
  .sort((left, right) => patterns.indexOf(left.pattern) - patterns.indexOf(right.pattern))
  .map(behindSignIn);

/** The links of a menu that the caller may follow. */
export function useMenu(name: MenuLink['menu']) {
  const path = usePath();
  const caller = useSession().data?.caller;
  const runsLab = PROJECT === DEFAULT_PROJECT || caller?.runsLab;
  const isOffered = { project: PROJECT !== DEFAULT_PROJECT, lab: useProjects().length > 1 && runsLab };
  return routes.flatMap(({ pattern, links }) =>
    links
      .filter(({ menu, role }) => menu === name && (!role || (caller && holdsRole(caller, role))))
      .filter(({ onlyFor }) => !onlyFor || isOffered[onlyFor] || (path === pattern && runsLab))
      .map(({ label, hint, covers = [] }) => ({
        label,
        hint,
        href: withScope(BASE_PATH + pattern),
        current: path === pattern || covers.some((start) => `${path}/`.startsWith(`${start}/`)),
      })),
  );
}
