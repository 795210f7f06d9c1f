import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/tests';
import { compareText } from '../../../model/lists';
import { pageOfList } from '../../../storage/paging';
import { listTests } from '../../runs';
import { allProducts, listProductTests } from '../store/products';

export const productRoutes: Route[] = [
  route(api.listTests, ({ query: { product, ...query } }, { entities, now }) =>
    product ? listProductTests(entities, { ...query, product }, now()) : listTests(entities, query, now()),
  ),

  route(api.listProducts, async ({ query }, { entities }) => {
    const all = await allProducts(entities);
    const branded = new Set(all.filter(({ brand }) => brand).map(({ product }) => product));
    const products = all
      .filter(({ product, brand }) => brand || !branded.has(product))
      .sort((one, other) => compareText(one.product, other.product) || compareText(one.brand!, other.brand!));
    return pageOfList(products, query);
  }),
];
