export {
  type BuildPlace,
  isLater,
  type BuildOrder,
  buildOrder,
  sortBuilds,
  isNumbered,
  type RunOfBuild,
} from './build-order';
export type { ModuleSummary } from './module-summary';
