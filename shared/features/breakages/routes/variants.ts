import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/tests';
import { isoTimeOf } from '../../../model/upload';
import { pageOfList } from '../../../storage/paging';
import { lastStartOf, newestBuild, type VariantState } from '../rules/module-state';
import { requireState } from '../store/module-state';

function summarizeVariant(state: VariantState): api.VariantSummary {
  const { variant, passCount, failCount, knownCount, newCount, flakyCount, retired } = state;
  const { build, fault } = newestBuild(state);
  const counts = { passCount, failCount, knownCount, newCount, flakyCount };
  return { ...variant, ...counts, build, lastRunAt: isoTimeOf(lastStartOf([state])), labFault: fault?.reason, retired };
}

export const variantRoutes: Route[] = [
  route(api.listVariants, async ({ params, query }, { entities }) =>
    pageOfList((await requireState(entities, params.module)).variants.map(summarizeVariant), query),
  ),
];
