import type { Page, PageQuery } from '../model/api/endpoint';
import { offsetOf, toPage } from './paging';

/** A page of a list that is in memory whole. */
export function pageOfList<Item>(items: readonly Item[], { limit, cursor }: PageQuery): Page<Item> {
  const indexes = [...items.keys()].slice(offsetOf(cursor));
  return toPage(
    indexes,
    limit,
    (at) => items[at]!,
    (at) => String(at + 1),
  );
}
