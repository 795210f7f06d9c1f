import { groupBy } from '../../../model/lists';
import { isInScope, productOfTarget, type ProductScope } from '../../../model/product';
import { liveVariants, type ModuleState } from './module-state';
import { nextSilence } from './rhythm';

/** Which requests a module's part of a product answers. */
export interface Share {
  product: string;
  /** The one brand that its variants name, if there is just one. */
  brand?: string;
  /** Where brands share a name, each has a `part`, and `merged` is for a request that names none. */
  extent: 'whole' | 'part' | 'merged';
}

export function answers({ brand, extent }: Omit<Share, 'product'>, asked: string | undefined): boolean {
  return asked ? extent !== 'merged' && (brand ?? asked) === asked : extent !== 'part';
}

export function sharesOf(state: ModuleState): Share[] {
  const byProduct = groupBy(liveVariants(state), ({ variant }) => productOfTarget(variant.target));
  byProduct.delete('');
  return [...byProduct].flatMap(([product, variants]): Share[] => {
    const brands = [...new Set(variants.flatMap(({ variant }) => variant.brand ?? []))];
    if (brands.length < 2) return [{ product, brand: brands[0], extent: 'whole' }];
    return [{ product, extent: 'merged' }, ...brands.map((brand): Share => ({ product, brand, extent: 'part' }))];
  });
}

/** The state that the module would have if it ran on one product alone. */
export function stateInScope(state: ModuleState, scope: ProductScope): ModuleState {
  if (!scope.product) return state;
  const variants = liveVariants(state).filter(({ variant }) => isInScope(scope, variant));
  return { variants, silence: nextSilence(undefined, variants, undefined, 0).silence };
}
