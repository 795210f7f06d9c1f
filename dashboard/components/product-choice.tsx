import { listProducts } from '../../shared/model/api/tests';
import type { ProductScope } from '../../shared/model/product';
import { useAll } from '../lib/api';
import { navigate, useScope, withParams } from '../lib/location';
import { Select } from './controls';

const valueOf = ({ product, brand }: ProductScope) => (brand ? `${brand}/${product}` : (product ?? ''));

/** A lab with one product has nothing to choose. A brand is shown, and goes in the address, only to tell two apart. */
export function ProductChoice() {
  const scope = useScope();
  const products = useAll(listProducts).data ?? [];
  if (products.length < 2 && !scope.product) return null;
  const named = products.map(({ product, brand }) => {
    const isShared = products.filter((other) => other.product === product).length > 1;
    return { product, brand: isShared ? brand : undefined };
  });
  const choices = new Map([{}, ...named, scope].map((choice: ProductScope) => [valueOf(choice), choice]));
  function choose(value: string) {
    const { product, brand } = choices.get(value)!;
    navigate(withParams({ product, brand }));
  }
  const options = [...choices.keys()].map((value) => ({ value, label: value || 'All products' }));
  return <Select label="Product" value={valueOf(scope)} options={options} onChange={choose} />;
}
