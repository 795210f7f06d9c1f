import type { Page, PageQuery } from '../model/api/endpoint';
import { Problem } from '../model/errors';
import { LIMITS } from '../model/limits';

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
