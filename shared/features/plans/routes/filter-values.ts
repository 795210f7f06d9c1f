import { route, type Route } from '../../../http/route';
import { getFilterValues } from '../../../model/api/history';
import { groupBy } from '../../../model/lists';
import { variantKey, variantOf } from '../../../model/run';
import { foldCase } from '../../../model/search';
import type { EntityStore } from '../../../storage/entity-store';
import { listRuns, requireTest } from '../../runs';
import { listPlanRuns } from '../list';
import type { Tested } from '../rules/plan-run';

/** The values come from this many of the newest runs or plan runs. */
const RECENT = 200;

type Source = Omit<Tested, 'invocation'> & { abi: string; host: string };

async function ofModule(entities: EntityStore, module: string): Promise<Source[]> {
  const { items } = await listRuns(entities, module, { limit: RECENT }, (run) => run);
  if (items.length === 0) await requireTest(entities, module);
  return items;
}

async function ofPlanRuns(entities: EntityStore, plan: string | undefined): Promise<Source[]> {
  const { items } = await listPlanRuns(entities, { plan, limit: RECENT });
  return items.flatMap((planRun) => ['', ...planRun.hosts].map((host) => ({ ...planRun, abi: '', host })));
}

export const filterValueRoutes: Route[] = [
  route(getFilterValues, async ({ query: { module, plan, prefix = '' } }, { entities }) => {
    const sources = await (module === undefined ? ofPlanRuns(entities, plan) : ofModule(entities, module));
    const valuesOf = (field: keyof Source) =>
      [...new Set(sources.map((source) => source[field] ?? ''))].filter(
        (value) => value !== '' && foldCase(value).startsWith(foldCase(prefix)),
      );
    const variants = [...groupBy(sources, variantKey).values()].map((own) => ({
      ...variantOf(own[0]!),
      types: [...new Set(own.map(({ type }) => type))].sort(),
    }));
    return {
      branch: valuesOf('branch'),
      target: valuesOf('target'),
      product: valuesOf('product'),
      abi: valuesOf('abi'),
      suite: valuesOf('suite'),
      brand: valuesOf('brand'),
      keys: valuesOf('keys'),
      build: valuesOf('build'),
      testBuild: valuesOf('testBuild'),
      host: valuesOf('host'),
      variants,
    };
  }),
];
