import type { NotificationDraft, NotifiedBuild } from '../../../model/notification';
import type { Variant } from '../../../model/run';
import { findUnsent, notificationId } from '../../notifications';
import { largestFirst, levelChanges } from '../rules/level-changes';
import type { Confirmation, PlacedChange, TrackedSeries } from '../rules/series';
import { isOpenRegression } from '../rules/standing';
import type { TrackUpdate } from './update';

/** One notification tells of all the regressions that a version of the module's state found on a variant. */
function identityOf(module: string, variant: Variant, foundIn: number) {
  return { kind: 'performance', module, identity: [variant, foundIn] } as const;
}

/** Of those that this update has confirmed, and that have not been undone already. */
export function tellOfRegressions(
  { module, state }: TrackUpdate,
  variant: Variant,
  series: readonly TrackedSeries[],
  newest: () => NotifiedBuild,
): NotificationDraft | undefined {
  const isNew = (change: PlacedChange, own: TrackedSeries) =>
    change.foundIn > state.version && isOpenRegression(change, own);
  const changes = levelChanges(variant, series, isNew).sort(largestFirst);
  return changes.length > 0
    ? { ...identityOf(module, variant, state.version + 1), build: newest(), changes }
    : undefined;
}

/**
 * Any run may have been the evidence for a regression. So when one goes, the notifications that are still unsent are
 * withdrawn and their regressions forgotten: a new search of the `reopened` series tells of those that remain.
 */
export async function withdrawRegressions(update: TrackUpdate, variant: Variant, stored: readonly TrackedSeries[]) {
  const idOf = (foundIn: number) => notificationId(identityOf(update.module, variant, foundIn));
  const versions = new Set(stored.flatMap(({ confirmations }) => confirmations.map(({ foundIn }) => foundIn)));
  const withdrawn = update.hasLostRuns
    ? await findUnsent(update.services.entities, update.module, [...versions].map(idOf))
    : [];
  const untold = new Set(withdrawn.length > 0 ? [...versions].filter((each) => withdrawn.includes(idOf(each))) : []);
  const isUntold = ({ direction, foundIn }: Confirmation) => direction === 'regression' && untold.has(foundIn);
  return {
    withdrawn,
    reopened: stored.filter(({ confirmations }) => confirmations.some(isUntold)).map(({ id }) => id),
    series: stored.map((series) => ({
      ...series,
      confirmations: series.confirmations.filter((each) => !isUntold(each)),
    })),
  };
}
