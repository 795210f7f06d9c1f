import { useMemo, useSyncExternalStore, type MouseEvent } from 'react';
import type { ProductScope } from '../../shared/model/product';
import { withoutBase } from './paths';
import { scopeOf, withScope } from './product';

function subscribe(onChange: () => void) {
  addEventListener('popstate', onChange);
  return () => removeEventListener('popstate', onChange);
}

export function useLocation(): URL {
  const href = useSyncExternalStore(subscribe, () => location.href);
  return useMemo(() => new URL(href), [href]);
}

/** The address's path as the pages' patterns have it. */
export function usePath(): string {
  return withoutBase(useLocation().pathname)!;
}

export interface Move {
  /** Leaves no step for Back: for typing, and for redirects. */
  replace?: boolean;
}

export function navigate(href: string, { replace = false }: Move = {}): void {
  const target = new URL(href, location.href);
  if (target.href === location.href) return;
  const isOtherPage = target.pathname !== location.pathname;
  history[replace ? 'replaceState' : 'pushState'](null, '', target);
  dispatchEvent(new PopStateEvent('popstate'));
  if (isOtherPage) scrollTo(0, 0);
}

/** The current address with some parameters changed. An empty or undefined value removes one. */
export function withParams(changes: Record<string, string | undefined>): string {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  return url.pathname + url.search;
}

/** State that lives in the address, so that the view can be shared. It is empty when the parameter is absent. */
export function useParam(name: string, move?: Move): [string, (value: string | undefined) => void] {
  const value = useLocation().searchParams.get(name) ?? '';
  return [value, (next) => navigate(withParams({ [name]: next }), move)];
}

export function useScope(): ProductScope {
  return scopeOf(useLocation());
}

/** A parameter that holds one of `choices`. Anything else counts as absent. */
export function useChoice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
  const [value] = useParam(name);
  return choices.find((choice) => choice === value);
}

/** Makes every plain link to a page a move within the app. `data-reload` leaves a link to the browser. */
export function followLink(event: MouseEvent): void {
  const link = (event.target as Element).closest('a');
  if (!link || event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
  if (link.matches('[target], [download], [data-reload], [href^="#"], :not([href])')) return;
  const url = new URL(link.getAttribute('href')!, location.href);
  const path = withoutBase(url.pathname);
  // The API, and the pages of another project, are the browser's to load.
  if (url.origin !== location.origin || path === undefined || /^\/(api|p)\//.test(path)) return;
  event.preventDefault();
  navigate(withScope(url.href));
}
