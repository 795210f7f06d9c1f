// CTS runs each case on two ABIs. People think of that as one case, so pages and messages show it once.
import { groupBy } from './lists';
import type { Notification } from './notification';
import { variantKey, type Variant } from './run';

function keyWithoutAbi(variant: Variant): string {
  return variantKey({ ...variant, abi: '' });
}

/**
 * One row for the items that have the same key on variants that differ only by ABI. It is the first of them, whose
 * `abi` lists them all.
 */
export function acrossAbis<Item extends Variant>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  return [...groupBy(items, (item) => keyWithoutAbi(item) + keyOf(item)).values()].map((same) => ({
    ...same[0]!,
    abi: [...new Set(same.flatMap(({ abi }) => abi.split(', ')))].sort().join(', '),
  }));
}

/** Makes one of the notifications about a module's cases in one build, on variants that differ only by ABI. */
export function notificationsAcrossAbis(notifications: readonly Notification[]): Notification[] {
  const groups = groupBy(notifications, (each) => {
    const [item] = each.kind === 'failure-rate' ? each.rises : [...each.broken, ...each.fixed];
    return item ? JSON.stringify([each.kind, each.module, each.build?.key, keyWithoutAbi(item)]) : each;
  });
  return [...groups.values()].map((same) => {
    const first = same[0]!;
    if (same.length === 1) return first;
    const [broken, brokenTotal] = united(same.map((each) => [each.broken, each.brokenTotal]));
    const [fixed, fixedTotal] = united(same.map((each) => [each.fixed, each.fixedTotal]));
    if (first.kind !== 'failure-rate') return { ...first, broken, brokenTotal, fixed, fixedTotal };
    const [rises, risesTotal] = united((same as (typeof first)[]).map((each) => [each.rises, each.risesTotal]));
    return { ...first, rises, risesTotal };
  });
}

/** The cases that a list only counts are taken to be the same on every ABI. */
function united<Item extends Variant & { case: string }>(lists: [Item[], number][]): [Item[], number] {
  const items = acrossAbis(
    lists.flatMap(([listed]) => listed),
    (item) => item.case,
  );
  return [items, items.length + Math.max(...lists.map(([listed, total]) => total - listed.length))];
}
