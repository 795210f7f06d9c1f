import type { Page, PageQuery } from '../model/api/endpoint';
import { Problem } from '../model/errors';
import { LIMITS } from '../model/limits';
import { nameOf, type Entities, type Entity, type Key, type KeyQuery } from '../platform/entities';
import { keyName } from './keys';

const SCAN_BATCH = 500;

export function cursorOf(position: string): string {
  return Buffer.from(position).toString('base64url');
}

export function positionOf(cursor: string | undefined): string | undefined {
  if (cursor === undefined) return undefined;
  const position = Buffer.from(cursor, 'base64url').toString();
  if (cursorOf(position) !== cursor) throw badCursor();
  return position;
}

/** For lists that lie in blocks, where a position is a number and going to it skips no stored rows. */
export function offsetOf(cursor: string | undefined): number {
  const position = positionOf(cursor) ?? '0';
  if (!/^\d{1,15}$/.test(position)) throw badCursor();
  return Number(position);
}

function badCursor(): Problem {
  return new Problem(400, 'The cursor is not one that this list gave out.');
}

/** `rows` should hold one more than `limit` where there are more. A page also ends at the limit on its bytes. */
export function toPage<Row, Item>(
  rows: readonly Row[],
  limit: number,
  itemOf: (row: Row) => Item,
  positionAfter: (row: Row) => string,
): Page<Item> {
  const items: Item[] = [];
  let bytes = 0;
  for (const row of rows.slice(0, limit)) {
    const item = itemOf(row);
    bytes += Buffer.byteLength(JSON.stringify(item)) + 1;
    if (bytes > LIMITS.pageBytes && items.length > 0) break;
    items.push(item);
  }
  return items.length < rows.length
    ? { items, nextCursor: cursorOf(positionAfter(rows[items.length - 1]!)) }
    : { items };
}

/** A page of roots, or of the ancestor's own children, in key order. */
export async function pageByKey<Document, Item>(
  entities: Entities,
  query: Omit<KeyQuery, 'limit'>,
  { limit, cursor }: PageQuery,
  itemOf: (entity: Entity<Document>) => Item,
): Promise<Page<Item>> {
  const name = positionOf(cursor);
  const after = name ? [...(query.ancestor ?? []), query.kind, keyName(name)] : query.after;
  const rows = await entities.query<Document>({ ...query, after, limit: limit + 1 });
  return toPage(rows, limit, itemOf, ({ key }) => nameOf(key));
}

/** Every match, fetched a batch at a time. */
export async function* scan<Document>(
  entities: Entities,
  query: Omit<KeyQuery, 'limit'>,
  batchSize = SCAN_BATCH,
): AsyncGenerator<Entity<Document>> {
  for (let { after } = query; ;) {
    const batch = await entities.query<Document>({ ...query, after, limit: batchSize });
    yield* batch;
    if (batch.length < batchSize) return;
    after = batch.at(-1)!.key;
  }
}

/** The key of every match, fetched a batch at a time. */
export async function* scanKeys(entities: Entities, query: Omit<KeyQuery, 'limit'>): AsyncGenerator<Key> {
  for (let { after } = query; ;) {
    const batch = await entities.queryKeys({ ...query, after, limit: SCAN_BATCH });
    yield* batch;
    if (batch.length < SCAN_BATCH) return;
    after = batch.at(-1);
  }
}

/** The documents of every match, for sets that are small by nature. */
export async function allDocuments<Document>(entities: Entities, query: Omit<KeyQuery, 'limit'>): Promise<Document[]> {
  const documents: Document[] = [];
  for await (const { document } of scan<Document>(entities, query)) documents.push(document!);
  return documents;
}
