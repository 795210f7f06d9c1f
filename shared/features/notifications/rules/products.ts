import type { Notification } from '../../../model/notification';
import type { Variant } from '../../../model/run';

/** What a notification says of the wanted variants, if anything. One about a whole module concerns them all. */
export function partAbout(
  notification: Notification,
  isWanted: (variant: Variant) => boolean,
): Notification | undefined {
  if ('changes' in notification) {
    const changes = notification.changes.filter(isWanted);
    // Those that are not listed may be of any variant.
    const changesTotal = notification.changesTotal - notification.changes.length + changes.length;
    return changesTotal > 0 ? { ...notification, changes, changesTotal } : undefined;
  }
  if (notification.kind === 'readiness') {
    const { product, brand } = notification.verdict;
    return isWanted({ branch: '', target: product, abi: '', brand: brand || undefined }) ? notification : undefined;
  }
  const variants: Variant[] = [
    ...notification.broken,
    ...notification.fixed,
    ...('rises' in notification ? notification.rises : []),
    ...('variant' in notification && notification.variant ? [notification.variant] : []),
  ];
  return variants.length === 0 || variants.some(isWanted) ? notification : undefined;
}
