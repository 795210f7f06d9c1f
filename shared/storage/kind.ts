import type { Page, PageQuery } from '../model/api/endpoint';
import type { Entities, Entity, EntityReader, IndexedValue, Key } from '../platform/entities';
import { digestOf, indexable, keyName } from './keys';
import { positionOf, toPage } from './paging';

type Indexed = Record<string, IndexedValue | IndexedValue[] | undefined>;
type OneOf<Value> = Value extends (infer Item)[] ? Item : Value;

/** Answered in key order. A filter that is undefined is left out, and one on a list matches any of its values. */
export interface Filter<Indexes> {
  ancestor?: Key;
  equal?: { [Name in keyof Indexes]?: OneOf<Indexes[Name]> };
  /** Both bounds are exclusive, and need not exist. */
  after?: Key;
  before?: Key;
}

/** In the order of one indexed text, which is unique in its kind. Both bounds are exclusive. */
interface Range<Indexes> {
  orderBy: keyof Indexes & string;
  after?: string;
  before?: string;
  /** Reads only these indexed values, and no document. */
  project?: (keyof Indexes & string)[];
}

type Stored<Document> = Entity<Document> & { document: Document };

const SCAN_BATCH = 500;
/** The last time that an ISO date of the usual width, and so of the right order, can hold. */
const LAST_SORTABLE_TIME = Date.UTC(9999, 0);

/**
 * One kind of entity: what finds it, its stored shape, and what it can be queried by. Only a feature's store makes one.
 * Texts in keys, indexes and filters may have any length, since those that Datastore would refuse are hashed.
 */
export class Kind<Id, Document, Indexes extends Indexed = Record<string, never>> {
  /** `pathOf` gives the key of the entity's parent, if it has one, and then its own name. */
  constructor(
    readonly name: string,
    private readonly pathOf: (id: Id) => readonly string[],
  ) {}

  key(id: Id): Key {
    const path = this.pathOf(id);
    return [...path.slice(0, -1), this.name, keyName(path.at(-1)!)];
  }

  /** With `dueAt`, in milliseconds, `listDue` finds the entity from that time on. */
  entity(id: Id, document: Document, indexes?: Indexes, dueAt?: number): Stored<Document> {
    const key = this.key(id);
    const due = dueAt === undefined ? undefined : `${sortableTime(dueAt)}-${digestOf(key)}`;
    return { key, indexed: indexes || due ? storable({ ...indexes, due }) : undefined, document };
  }

  async get(reader: EntityReader, id: Id): Promise<Document | undefined> {
    return (await this.getEach(reader, [id]))[0];
  }

  /** One answer for each ID, in one call. */
  async getEach(reader: EntityReader, ids: readonly Id[]): Promise<(Document | undefined)[]> {
    if (ids.length === 0) return [];
    return (await reader.get<Document>(ids.map((id) => this.key(id)))).map((entity) => entity?.document);
  }

  query(entities: Entities, filter: Filter<Indexes>, limit: number): Promise<Stored<Document>[]> {
    return entities.query(this.queryOf(filter, limit)) as Promise<Stored<Document>[]>;
  }

  keys(entities: Entities, filter: Filter<Indexes>, limit: number): Promise<Key[]> {
    return entities.queryKeys(this.queryOf(filter, limit));
  }

  async has(entities: Entities, filter: Filter<Indexes>): Promise<boolean> {
    return (await this.keys(entities, filter, 1)).length > 0;
  }

  /** Every match, fetched a batch at a time. */
  scan(entities: Entities, filter: Filter<Indexes> = {}, batchSize = SCAN_BATCH): AsyncGenerator<Stored<Document>> {
    return rowsOf(batchSize, (last) =>
      this.query(entities, { ...filter, after: last?.key ?? filter.after }, batchSize),
    );
  }

  scanKeys(entities: Entities, filter: Filter<Indexes> = {}, batchSize = SCAN_BATCH): AsyncGenerator<Key> {
    return rowsOf(batchSize, (last) => this.keys(entities, { ...filter, after: last ?? filter.after }, batchSize));
  }

  /** For tens of thousands of keys, where a promise for each would cost more than reading it. */
  scanKeyBatches(entities: Entities, filter: Filter<Indexes>, batchSize: number): AsyncGenerator<Key[]> {
    return batchesOf(batchSize, (last) => this.keys(entities, { ...filter, after: last ?? filter.after }, batchSize));
  }

  /** For sets that are small by nature. */
  async all(entities: Entities, filter: Filter<Indexes> = {}): Promise<Document[]> {
    const documents: Document[] = [];
    for await (const { document } of this.scan(entities, filter)) documents.push(document);
    return documents;
  }

  sorted(entities: Entities, range: Range<Indexes>, limit: number): Promise<Stored<Document>[]> {
    return entities.querySorted({ kind: this.name, ...range, limit }) as Promise<Stored<Document>[]>;
  }

  scanSorted(entities: Entities, range: Range<Indexes>, batchSize = SCAN_BATCH): AsyncGenerator<Stored<Document>> {
    return rowsOf(batchSize, (last) =>
      this.sorted(entities, { ...range, after: last ? String(last.indexed![range.orderBy]) : range.after }, batchSize),
    );
  }

  /** Those that are due at `now` or before, the longest overdue first. With none it is one call. */
  async listDue(entities: Entities, now: number, limit = Infinity): Promise<Stored<Document>[]> {
    const due: Stored<Document>[] = [];
    const range = { orderBy: 'due', before: sortableTime(now + 1) };
    for await (const entity of this.scanSorted(entities, range, Math.min(limit, SCAN_BATCH))) {
      if (due.push(entity) === limit) break;
    }
    return due;
  }

  /** A page of roots, or of the ancestor's own children, in key order. */
  async page<Item>(
    entities: Entities,
    filter: Filter<Indexes>,
    { limit, cursor }: PageQuery,
    itemOf: (document: Document) => Item,
  ): Promise<Page<Item>> {
    const name = positionOf(cursor);
    const after = name ? [...(filter.ancestor ?? []), this.name, keyName(name)] : filter.after;
    const rows = await this.query(entities, { ...filter, after }, limit + 1);
    return toPage(
      rows,
      limit,
      ({ document }) => itemOf(document),
      ({ key }) => key.at(-1)!,
    );
  }

  /** A page in the order of an index. To filter with no composite index, begin its values with the filter's `prefix`. */
  async pageSorted<Item>(
    entities: Entities,
    { orderBy, prefix = '' }: { orderBy: keyof Indexes & string; prefix?: string },
    { limit, cursor }: PageQuery,
    itemOf: (document: Document) => Item,
  ): Promise<Page<Item>> {
    const after = indexable(prefix + (positionOf(cursor) ?? ''));
    const rows = await this.sorted(entities, { orderBy, after, before: `${prefix}~` }, limit + 1);
    return toPage(
      rows,
      limit,
      ({ document }) => itemOf(document),
      ({ indexed }) => String(indexed![orderBy]).slice(prefix.length),
    );
  }

  private queryOf({ equal, ...range }: Filter<Indexes>, limit: number) {
    return { kind: this.name, ...range, equal: storable(equal as Indexed) as Record<string, IndexedValue>, limit };
  }
}

function sortableTime(ms: number): string {
  return new Date(Math.min(ms, LAST_SORTABLE_TIME)).toISOString();
}

function storable(indexes: Indexed = {}): NonNullable<Entity['indexed']> {
  const fit = (value: IndexedValue) => (typeof value === 'string' ? indexable(value) : value);
  const stored: Entity['indexed'] = {};
  for (const [name, value] of Object.entries(indexes)) {
    if (value !== undefined) stored[name] = Array.isArray(value) ? value.map(fit) : fit(value);
  }
  return stored;
}

async function* rowsOf<Row>(batchSize: number, readAfter: (last?: Row) => Promise<Row[]>): AsyncGenerator<Row> {
  for await (const batch of batchesOf(batchSize, readAfter)) yield* batch;
}

async function* batchesOf<Row>(batchSize: number, readAfter: (last?: Row) => Promise<Row[]>): AsyncGenerator<Row[]> {
  for (let last: Row | undefined; ;) {
    const batch = await readAfter(last);
    yield batch;
    if (batch.length < batchSize) return;
    last = batch.at(-1);
  }
}
