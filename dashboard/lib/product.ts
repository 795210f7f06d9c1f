// The one product that Home, Plans, Triage and Notifications are about. It lives in the address.
import type { ProductScope } from '../../shared/model/product';
import { withoutBase } from './paths';

const SCOPED_PATH = /^\/(plans|triage(\/.*)?|notifications|report)?$/;

/** Outlasts a visit to another page, such as a module's, which has no such parameter. */
let lastScope: ProductScope = {};

export function scopeOf({ searchParams }: URL): ProductScope {
  const product = searchParams.get('product') || undefined;
  return { product, brand: (product && searchParams.get('brand')) || undefined };
}

function isScoped({ pathname }: URL): boolean {
  return SCOPED_PATH.test(withoutBase(pathname) ?? 'elsewhere');
}

/** Gives a link to one of those pages the product that was last chosen. */
export function withScope(href: string): string {
  const [here, target] = [new URL(location.href), new URL(href, location.href)];
  if (isScoped(here)) lastScope = scopeOf(here);
  if (!isScoped(target) || scopeOf(target).product) return href;
  for (const [name, value] of Object.entries(lastScope)) if (value) target.searchParams.set(name, value);
  return target.pathname + target.search + target.hash;
}
