export {
  type BuildPlace,
  isLater,
  placeOf,
  groupByBuild,
  type BuildOrder,
  buildOrder,
  sortBuilds,
  isNumbered,
  type RunOfBuild,
} from './build-order';
export type { ModuleSummary } from './module-summary';
