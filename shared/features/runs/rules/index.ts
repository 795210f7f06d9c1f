export {
  type BuildPlace,
  isLater,
  placeOf,
  groupByBuild,
  type BuildOrder,
  buildOrder,
  sortBuilds,
  BY_NUMBER,
  deviceBuildOf,
  keepsOrder,
  type Ordering,
  orderingOf,
  placeOfRun,
  type RunOfBuild,
} from './build-order';
export type { ModuleSummary } from './module-summary';
