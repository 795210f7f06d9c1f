import type { Page } from '../../model/api/endpoint';
import type { TestSummary } from '../../model/api/tests';
import { DAY_MS } from '../../model/days';
import { figuresOf } from '../../model/figures';
import { LIMITS } from '../../model/limits';
import { groupBy } from '../../model/lists';
import type { ProductScope } from '../../model/product';
import { dayOf } from '../../storage/daily';
import type { Services } from '../../storage/services';
import type { Step } from '../../storage/step';
import { allProducts, listProductTests } from '../breakages';
import { listTests } from '../runs';
import { figuresAfter, hasFigures, insertFigures, type DayFigures } from './store';

const TREND_DAYS = 30;

async function modulesOf({ entities, now }: Services, { product, brand }: ProductScope): Promise<TestSummary[]> {
  const modules: TestSummary[] = [];
  let page: Page<TestSummary> | undefined;
  do {
    const query = { limit: LIMITS.pageItems, cursor: page?.nextCursor };
    page = await (product
      ? listProductTests(entities, { ...query, product, brand }, now())
      : listTests(entities, query, now()));
    modules.push(...page.items);
  } while (page.nextCursor);
  return modules;
}

/** One write a day, whatever the size of the lab. It answers 0, as no page needs to read again for it. */
export const recordFigures: Step = async (services, deadline) => {
  const { entities, now } = services;
  const atMs = now();
  if (atMs > deadline || (await hasFigures(entities, dayOf(atMs)))) return 0;
  const products = groupBy(await allProducts(entities), ({ product }) => product);
  if (products.size === 0) return 0;
  const ofProducts = [...products].flatMap(([product, all]) => {
    const branded = all.filter(({ brand }) => brand);
    return [{ product }, ...(branded.length > 1 ? branded : [])];
  });
  const scopes: DayFigures['scopes'] = [];
  for (const scope of [{}, ...ofProducts]) scopes.push({ scope, figures: figuresOf(await modulesOf(services, scope)) });
  await insertFigures(entities, dayOf(atMs), { atMs, scopes });
  return 0;
};

export async function readTrends({ entities, now }: Services, { product, brand }: ProductScope) {
  const days = await figuresAfter(entities, dayOf(now() - TREND_DAYS * DAY_MS));
  return days.reverse().flatMap(({ atMs, scopes }) => {
    const own = scopes.filter(({ scope }) => scope.product === (product || undefined));
    // A product has figures by brand only while several brands share its name.
    const found = own.length > 1 ? own.find(({ scope }) => scope.brand === (brand || undefined)) : own[0];
    return found ? { at: new Date(atMs).toISOString(), ...found.figures } : [];
  });
}
