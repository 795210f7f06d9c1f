import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/breakages';
import { variantOf } from '../../../model/run';
import { pageOfList } from '../../../storage/paging';
import type { FlakyCase } from '../rules/module-state';
import { clustersOfModule, flakiestOfModule, mergeClusters } from '../rules/module-summary';
import { stateInScope } from '../rules/products';
import { requireState } from '../store/module-state';
import { listFlakiest, listModuleClusters } from '../store/triage';

function describeFlakyCase(flaky: FlakyCase): api.FlakyCase {
  const { module, flakeRate, flakes, verdicts, rise } = flaky;
  return { module, case: flaky.case, ...variantOf(flaky), flakeRate, flakes, verdicts, rise };
}

export const triageRoutes: Route[] = [
  route(api.listFlakyCases, async ({ query }, { entities }) => {
    const { module } = query;
    const cases = module
      ? flakiestOfModule(stateInScope(await requireState(entities, module), query))
      : await listFlakiest(entities, query);
    return pageOfList(cases.map(describeFlakyCase), query);
  }),

  route(api.listClusters, async ({ query }, { entities }) => {
    const { module } = query;
    const ofModules = module
      ? clustersOfModule(stateInScope(await requireState(entities, module), query))
      : await listModuleClusters(entities, query);
    const clusters = mergeClusters(ofModules).map(({ cluster, parts }): api.Cluster => {
      const { id, reason, site, labFault, count, knownCount, example } = cluster;
      return { id, reason, site: site || undefined, labFault, count, knownCount, example, moduleCount: parts };
    });
    return pageOfList(clusters, query);
  }),

  route(api.listClusterModules, async ({ params, query }, { entities }) => {
    const modules = (await listModuleClusters(entities, query, params.id))
      .sort((left, right) => right.count - left.count)
      .map(({ count, knownCount, example }) => ({ module: example.module, count, knownCount, example }));
    return pageOfList(modules, query);
  }),
];
