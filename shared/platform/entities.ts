/** Kinds and names in turn, from the root of the entity group down: `['Test', 'CtsFoo', 'TestRun', '1f…']`. */
export type Key = readonly string[];

/** A number is a safe integer. A string has at most `MAX_INDEXED_BYTES`. */
export type IndexedValue = string | number | boolean;

export interface Entity<Document = unknown> {
  key: Key;
  /** What queries can filter, sort and project on. An array, which may be empty, matches any of its values. */
  indexed?: Record<string, IndexedValue | IndexedValue[]>;
  /** Anything that survives JSON. Not indexed. */
  document?: Document;
  /** Not indexed. */
  bytes?: Buffer;
}

/** Datastore's limits, which every adapter enforces. The first is also that of a key's name. */
export const MAX_INDEXED_BYTES = 1500;
/** `document`, as JSON, and `bytes` together. */
export const MAX_UNINDEXED_BYTES = 1_000_000;

/** Answered in key order, by the UTF-8 bytes of each part. Needs no composite index. */
export interface KeyQuery {
  kind: string;
  ancestor?: Key;
  equal?: Record<string, IndexedValue>;
  /** Both bounds are exclusive, and need not exist. */
  after?: Key;
  before?: Key;
  /** At least 1. Fewer are returned only when there are no more. */
  limit: number;
}

/** Answered in the order of one string property, which is unique in its kind and so serves as the cursor. */
export interface SortedQuery {
  kind: string;
  orderBy: string;
  /** Both bounds are exclusive. */
  after?: string;
  before?: string;
  /** Loads only these indexed properties and `orderBy`. Needs a composite index: `orderBy`, then these. */
  project?: readonly string[];
  limit: number;
}

export interface EntityReader {
  /** One answer for each key, in order, for any number of keys. The type is the caller's promise, not checked. */
  get<Document>(keys: readonly Key[]): Promise<(Entity<Document> | undefined)[]>;
}

/** Reads never see the transaction's own writes. The last write of a key wins. */
export interface Transaction extends EntityReader {
  put(entities: readonly Entity[]): void;
  /** The commit throws `KeyTaken` if one exists, which spares reading them. Write these keys in no other way. */
  insert(entities: readonly Entity[]): void;
  delete(keys: readonly Key[]): void;
}

/**
 * Any call may throw `TransientFault`, and a write that throws may have been applied. A write that returns is durable.
 * On legacy databases a query without an ancestor may lag behind the writes.
 */
export interface Entities extends EntityReader {
  query<Document>(query: KeyQuery): Promise<Entity<Document>[]>;
  queryKeys(query: KeyQuery): Promise<Key[]>;
  querySorted<Document>(query: SortedQuery): Promise<Entity<Document>[]>;
  /** Every kind that has an entity, and perhaps some that had. */
  kinds(): Promise<string[]>;
  /** Any number of entities with distinct keys. Not atomic. */
  put(entities: readonly Entity[]): Promise<void>;
  /** Writes only if the key is free, in one call, and says whether it was. */
  insert(entity: Entity): Promise<boolean>;
  delete(keys: readonly Key[]): Promise<void>;
  /**
   * One attempt, which throws `Contention` if it lost a race. To work on legacy databases too, stay within 500
   * entities, 25 groups and 10 MiB, towards which the entities that it deletes count too. `work` must not be slow: a
   * transaction expires when it has made no call for 60 s, and after 270 s.
   */
  transact<Answer>(work: (transaction: Transaction) => Promise<Answer>): Promise<Answer>;
}

export function kindOf(key: Key): string {
  return key.at(-2)!;
}

export function nameOf(key: Key): string {
  return key.at(-1)!;
}
