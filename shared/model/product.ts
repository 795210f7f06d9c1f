import { z } from 'zod';
import { LIMITS } from './limits';
import { GSI_SUFFIX, type Variant } from './run';
import { matcherOf } from './wildcard';

/** A target is `PRODUCT-BUILDTYPE`. */
export function productOfTarget(target: string): string {
  return target.replace(GSI_SUFFIX, '').replace(/-(user|userdebug|eng)$/, '');
}

/** The one product that a list is asked about. */
export const ProductScope = z.object({
  product: z.string().optional().describe("Only this product: a target's name, less its build type"),
  brand: z.string().optional().describe('Tells products of one name apart'),
});
export type ProductScope = z.infer<typeof ProductScope>;

/** A variant whose upload names no brand may be of any, so it counts for each. */
export function isInScope({ product, brand }: ProductScope, variant: Variant): boolean {
  return !product || (productOfTarget(variant.target) === product && (!brand || (variant.brand ?? brand) === brand));
}

export const ProductPatterns = z
  .array(z.string().min(1).max(LIMITS.labelLength))
  .max(100)
  .describe('Only these products: `NAME` or `BRAND/NAME`, in which `*` is any text. Without any, all.');

export function productMatcher(patterns: readonly string[] = []): (variant: Variant) => boolean {
  const matchers = patterns.map((pattern) => {
    const slash = pattern.indexOf('/');
    return {
      isBrand: matcherOf(slash < 0 ? '*' : pattern.slice(0, slash)),
      isName: matcherOf(pattern.slice(slash + 1)),
    };
  });
  return ({ target, brand }) =>
    matchers.length === 0 ||
    matchers.some(({ isBrand, isName }) => isName(productOfTarget(target)) && (!brand || isBrand(brand)));
}
