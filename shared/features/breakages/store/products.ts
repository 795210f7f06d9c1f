// A child of each Test for each product, from which one product's lists are made as cheaply as those over all.
import type { Page, PageQuery } from '../../../model/api/endpoint';
import type { Product, TestSummary } from '../../../model/api/tests';
import type { Entity, Key } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { digestOf } from '../../../storage/keys';
import { Kind } from '../../../storage/kind';
import { positionOf, toPage } from '../../../storage/paging';
import { summaryIndexes, summaryOf, testKey } from '../../runs';
import type { FlakyCase, ModuleCluster, ModuleState } from '../rules/module-state';
import { summarizeModule } from '../rules/module-summary';
import { answers, changedShares, sharesOf, stateInScope, type Share } from '../rules/products';

export interface TriageLists {
  clusters: ModuleCluster[];
  flakiest: FlakyCase[];
}

type Indexes = ReturnType<typeof summaryIndexes> & {
  /** The digest of the product, the module, `SEPARATOR`, and then the extent and the brand's digest as JSON. */
  name: string;
  /** The digest of the product and brand, and that of the module. */
  byProduct: string;
  /** The product, if it has anything to list. */
  troubled?: string;
};

const SHARES = new Kind<{ module: string; share: Share }, Share & TriageLists, Indexes>(
  'ModuleProduct',
  ({ module, share }) => [...testKey(module), digestOf(share.product, share.brand)],
);
/** Sorts before any character of a name, and JSON never holds it. */
const SEPARATOR = '\u0001';
/** Sorts after any digest, and any name. */
const LAST = '\u{10ffff}';

const digestOfBrand = (brand?: string) => brand && digestOf(brand);

export function productKeys(module: string, state: ModuleState): Key[] {
  return sharesOf(state).map((share) => SHARES.key({ module, share }));
}

/** Those of `state` that `before` does not have alike. */
export function productEntities(
  module: string,
  before: ModuleState,
  state: ModuleState,
  listsOf: (state: ModuleState) => TriageLists,
): Entity[] {
  return changedShares(before, state).map((share) => {
    const { product, brand, extent } = share;
    const own = stateInScope(state, share);
    const lists = listsOf(own);
    return SHARES.entity(
      { module, share },
      { ...share, ...lists },
      {
        ...summaryIndexes(summarizeModule(own)),
        name: digestOf(product) + module + SEPARATOR + JSON.stringify({ extent, brand: digestOfBrand(brand) }),
        byProduct: digestOf(product, brand) + digestOf(module),
        troubled: lists.clusters.length + lists.flakiest.length > 0 ? product : undefined,
      },
    );
  });
}

/** A projection, like the list over all products. */
export async function listProductTests(
  entities: EntityStore,
  { product, brand, limit, cursor }: Product & PageQuery,
  now: number,
): Promise<Page<TestSummary>> {
  const prefix = digestOf(product);
  const last = positionOf(cursor);
  const after = last === undefined ? prefix : prefix + last + SEPARATOR + LAST;
  const found: TestSummary[] = [];
  const project = ['passCount', 'failCount', 'summary'] satisfies (keyof Indexes)[];
  for await (const row of SHARES.scanSorted(entities, { orderBy: 'name', project, after, before: prefix + LAST })) {
    const name = String(row.indexed!.name);
    const end = name.lastIndexOf(SEPARATOR);
    if (!answers(JSON.parse(name.slice(end + 1)) as Share, digestOfBrand(brand))) continue;
    if (found.push({ ...summaryOf(row, now), name: name.slice(prefix.length, end) }) > limit) break;
  }
  return toPage(
    found,
    limit,
    (test) => test,
    ({ name }) => name,
  );
}

/** One for each module that has a breakage or a flaky case on the product. */
export async function listProductTriage(entities: EntityStore, { product, brand }: Product): Promise<TriageLists[]> {
  return (await SHARES.all(entities, { equal: { troubled: product } })).filter((share) => answers(share, brand));
}

/** It steps from each product to the next, so the number of modules costs nothing. */
export async function allProducts(entities: EntityStore): Promise<Product[]> {
  const found: Product[] = [];
  for (let after: string | undefined; ;) {
    const [row] = await SHARES.sorted(entities, { orderBy: 'byProduct', after }, 1);
    if (!row) return found;
    const { product, brand } = row.document;
    found.push({ product, brand });
    after = digestOf(product, brand) + LAST;
  }
}
