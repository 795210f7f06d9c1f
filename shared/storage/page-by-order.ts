import type { Page, PageQuery } from '../model/api/endpoint';
import type { Entities } from '../platform/entities';
import { indexable } from './keys';
import { positionOf, toPage } from './paging';

/**
 * A page in the order of the indexed property `order`. To filter with no composite index, give a property that holds
 * the filter's value, as `prefix`, followed by `order`.
 */
export async function pageByOrder<Document, Item>(
  entities: Entities,
  { kind, orderBy = 'order', prefix = '' }: { kind: string; orderBy?: string; prefix?: string },
  { limit, cursor }: PageQuery,
  itemOf: (document: Document) => Item,
): Promise<Page<Item>> {
  const after = indexable(prefix + (positionOf(cursor) ?? ''));
  const rows = await entities.querySorted<Document>({ kind, orderBy, after, before: `${prefix}~`, limit: limit + 1 });
  return toPage(
    rows,
    limit,
    ({ document }) => itemOf(document!),
    ({ indexed }) => String(indexed!.order),
  );
}
