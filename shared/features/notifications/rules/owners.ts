import type { Notification } from '../../../model/notification';
import type { ModuleOwners } from '../../owners/rules';

/**
 * The broken and fixed cases that belong to any of `names`, or undefined if there are none. A notification only counts
 * the cases past its first hundred, so that count goes to everyone whose they may be.
 */
export function partOwnedBy(
  notification: Notification,
  owners: ModuleOwners,
  names: readonly string[],
): Notification | undefined {
  if (notification.kind !== 'cases') return undefined;
  const isCandidate = owners.candidates.some((name) => names.includes(name));
  function ownOf<Item extends { case: string; cluster?: string }>(items: Item[], total: number) {
    const own = items.filter((item) => names.includes(owners.of({ name: item.case, cluster: item.cluster }) ?? ''));
    return [own, own.length + (isCandidate || own.length > 0 ? total - items.length : 0)] as const;
  }
  const [broken, brokenTotal] = ownOf(notification.broken, notification.brokenTotal);
  const [fixed, fixedTotal] = ownOf(notification.fixed, notification.fixedTotal);
  return brokenTotal + fixedTotal > 0 ? { ...notification, broken, brokenTotal, fixed, fixedTotal } : undefined;
}
