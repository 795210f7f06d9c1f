import { useQuery } from '@tanstack/react-query';
import type { ComponentType } from 'react';
import type { ParameterNames } from '../../shared/model/api/endpoint';
import type { Role } from '../../shared/model/caller';
import { Loading } from '../components/states';

/** Where a page is offered. Links stand in the order of `pagePaths`. */
export interface MenuLink {
  /** The top bar has room for five of `top` on a phone. Other sections go under `more`. */
  menu: 'top' | 'more' | 'tools' | 'triage' | 'settings';
  label: string;
  /** Under `more`, a few words on what the page is for. */
  hint?: string;
  /** The least role that is shown it. */
  role?: Role;
  /** It is shown only outside `default`, or only to an administrator of a lab that has other projects. */
  onlyFor?: 'project' | 'lab';
  /** Paths at or below which the link is the current one. By default, only its own page is. */
  covers?: string[];
}

export interface PageRoute {
  /** Each `:name` is one percent-encoded segment, which the page gets as a property. */
  pattern: string;
  Page: ComponentType<Record<string, string>>;
  links: MenuLink[];
}

type PageOf<Pattern extends string> = ComponentType<Record<ParameterNames<Pattern>, string>>;

/** A page in the entry bundle: for those that a link from a host or a mail opens first. */
export function page<Pattern extends string>(
  { pattern }: { pattern: Pattern },
  Page: PageOf<NoInfer<Pattern>>,
  ...links: MenuLink[]
): PageRoute {
  return { pattern, Page: Page as PageRoute['Page'], links };
}

/** A page whose script loads on demand. Behind React's `lazy`, it would be held back until the fallback had had 300 ms. */
export function lazyPage<Pattern extends string>(
  path: { pattern: Pattern },
  load: () => Promise<{ default: PageOf<NoInfer<Pattern>> }>,
  ...links: MenuLink[]
): PageRoute {
  function LazyPage(params: Record<string, string>) {
    const queryFn = async () => page(path, (await load()).default);
    const { data } = useQuery({
      queryKey: ['page', path.pattern],
      queryFn,
      staleTime: 'static',
      gcTime: Infinity,
      retry: false,
      throwOnError: true,
    });
    return data ? <data.Page {...params} /> : <Loading />;
  }
  return { pattern: path.pattern, Page: LazyPage, links };
}

/** Each segment is decoded once and by itself, since a module's name may hold `/` and `%`. */
function paramsOf(pattern: string, pathname: string): Record<string, string> | undefined {
  const match = new RegExp(`^${pattern.replace(/:(\w+)/g, '(?<$1>[^/]+)')}$`).exec(pathname);
  if (!match) return undefined;
  try {
    return Object.fromEntries(
      Object.entries(match.groups ?? {}).map(([name, text]) => [name, decodeURIComponent(text)]),
    );
  } catch {
    return undefined;
  }
}

export function findPage(routes: readonly PageRoute[], pathname: string) {
  for (const { pattern, Page } of routes) {
    const params = paramsOf(pattern, pathname);
    if (params) return { Page, params };
  }
  return undefined;
}
