import { groupBy } from '../../../model/lists';
import { isInScope, productOfTarget, type ProductScope } from '../../../model/product';
import { liveVariants, type ModuleState, type VariantState } from './module-state';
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

/** The shares of `after` that are new, or have a variant that is not the very object that `before` has. */
export function changedShares(before: ModuleState, after: ModuleState): Share[] {
  const old = new Set(sharesOf(before).map((share) => JSON.stringify(share)));
  return sharesOf(after).filter((share) => {
    const [were, are] = [variantsInScope(before, share), variantsInScope(after, share)];
    return !old.has(JSON.stringify(share)) || were.length !== are.length || were.some((each, at) => each !== are[at]);
  });
}

function variantsInScope(state: ModuleState, scope: ProductScope): VariantState[] {
  return liveVariants(state).filter(({ variant }) => isInScope(scope, variant));
}

/** The state that the module would have if it ran on one product alone. */
export function stateInScope(state: ModuleState, scope: ProductScope): ModuleState {
  if (!scope.product) return state;
  const variants = variantsInScope(state, scope);
  return { variants, silence: nextSilence(undefined, variants, undefined, 0).silence };
}
