import { holdsRole } from '../../shared/model/caller';
import { usePath } from '../lib/location';
import { BASE_PATH, pagePaths } from '../lib/paths';
import { useSession } from '../lib/session';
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
  return routes.flatMap(({ pattern, links }) =>
    links
      .filter(({ menu, role }) => menu === name && (!role || (caller && holdsRole(caller, role))))
      .map(({ label, covers = [] }) => ({
        label,
        href: BASE_PATH + pattern,
        current: path === pattern || covers.some((start) => `${path}/`.startsWith(`${start}/`)),
      })),
  );
}
