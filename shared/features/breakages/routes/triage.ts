import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/breakages';
import { pageOfList } from '../../../storage/page-of-list';
import { clustersOfModule, flakiestOfModule, mergeClusters } from '../rules/module-summary';
import { requireState } from '../store/module-state';
import { listFlakiest, listModuleClusters } from '../store/triage';

export const triageRoutes: Route[] = [
  route(api.listFlakyCases, async ({ query }, { entities }) => {
    const { module } = query;
    return pageOfList(
      module ? flakiestOfModule(await requireState(entities, module)) : await listFlakiest(entities),
      query,
    );
  }),

  route(api.listClusters, async ({ query }, { entities }) => {
    const { module } = query;
    const ofModules = module
      ? clustersOfModule(await requireState(entities, module))
      : await listModuleClusters(entities);
    const clusters = mergeClusters(ofModules).map(({ cluster, parts }) => ({ ...cluster, moduleCount: parts }));
    return pageOfList(clusters, query);
  }),

  route(api.listClusterModules, async ({ params, query }, { entities }) => {
    const modules = (await listModuleClusters(entities, params.id))
      .sort((left, right) => right.count - left.count)
      .map(({ count, knownCount, example }) => ({ module: example.module, count, knownCount, example }));
    return pageOfList(modules, query);
  }),
];
