import { storeSessionsApart } from '../shared/features/access';
import {
  clusterBySite,
  countWaitingRuns,
  listModulesByProduct,
  maskBreakages,
  splitVariants,
} from '../shared/features/breakages';
import { maskKnownIssues } from '../shared/features/issues';
import { splitTracks, recountSeries } from '../shared/features/measurements';
import { keepFavoritesByAddress, rewriteNotifications } from '../shared/features/notifications';
import { listBuildsOfPlans, mergePlanParts } from '../shared/features/plans';
import { keepRunIds } from '../shared/features/runs';
import { indexAllForSearch } from '../shared/features/search';
import { markRuns, maskRuns, readCommands } from '../shared/features/uploads';
import type { Migrations } from '../shared/storage/migration';

/** The steps that lead to each format version, in order. Each lies in its feature's store. */
export const MIGRATIONS: Migrations = {
  2: [
    keepRunIds,
    storeSessionsApart,
    keepFavoritesByAddress,
    rewriteNotifications,
    maskRuns,
    maskKnownIssues,
    maskBreakages,
    countWaitingRuns,
    markRuns,
    listBuildsOfPlans,
    mergePlanParts,
    readCommands,
    splitVariants,
    clusterBySite,
    listModulesByProduct,
    splitTracks,
    recountSeries,
    indexAllForSearch,
  ],
};
