import { inBatches } from '../../model/lists';
import {
  kindOf,
  type Entities,
  type Entity,
  type IndexedValue,
  type Key,
  type KeyQuery,
  type SortedQuery,
  type Transaction,
} from '../entities';
import { checkEntity } from '../entity-limits';
import { Contention, KeyTaken } from '../faults';
import type { Database } from './database';
import { keyOfText, LAST_KEY_TEXT, textOfKey } from './key-text';

type Indexed = NonNullable<Entity['indexed']>;

interface Row {
  id: number;
  indexed: string | null;
  document: string | null;
  bytes: Buffer | null;
}

/** A put holds the write lock for about this many bytes at a time, so that uploads need not wait for an ingest. */
const BYTES_PER_WRITE = 2_000_000;
const PROPERTIES_PER_INSERT = 20;

function prepareStatements({ sqlite }: Database) {
  const plucked = <Value>(sql: string) => sqlite.prepare<unknown[], Value>(sql).pluck();
  const ofKey = 'FROM entities WHERE kind = ? AND key = ?';
  const ofProperty = 'FROM properties WHERE kind = ? AND name = ?';
  return {
    row: sqlite.prepare<unknown[], Row>(`SELECT id, indexed, document, bytes ${ofKey}`),
    version: plucked<number>(`SELECT id ${ofKey}`),
    indexed: plucked<string | null>(`SELECT indexed ${ofKey}`),
    nextKind: plucked<string>('SELECT kind FROM entities WHERE kind > ? ORDER BY kind LIMIT 1'),
    keys: plucked<string>('SELECT key FROM entities WHERE kind = ? AND key >= ? AND key < ? ORDER BY key LIMIT ?'),
    seek: plucked<string>(`SELECT key ${ofProperty} AND value = ? AND key >= ? AND key < ? ORDER BY key LIMIT 1`),
    range: plucked<string>(`SELECT key ${ofProperty} AND value = ? AND key >= ? AND key < ? ORDER BY key LIMIT ?`),
    sorted: plucked<string>(`SELECT key ${ofProperty} AND value > ? AND value < ? ORDER BY value, key`),
    put: sqlite.prepare('INSERT OR REPLACE INTO entities (kind, key, indexed, document, bytes) VALUES (?, ?, ?, ?, ?)'),
    delete: sqlite.prepare(`DELETE ${ofKey}`),
    // An entity's rows go in together, since starting a statement costs about as much as a row.
    putProperties: Array.from({ length: PROPERTIES_PER_INSERT }, (_, more) =>
      sqlite.prepare(
        `INSERT OR IGNORE INTO properties VALUES ${Array(more + 1)
          .fill('(@kind, ?, ?, @keyText)')
          .join()}`,
      ),
    ),
    deleteProperty: sqlite.prepare(`DELETE ${ofProperty} AND value = ? AND key = ?`),
  };
}

/** Transactions are optimistic: the commit fails if anything that they read has changed. */
export class SqliteEntities implements Entities {
  private readonly sql: ReturnType<typeof prepareStatements>;
  private readonly inSnapshot: <Answer>(read: () => Answer) => Answer;

  constructor(private readonly database: Database) {
    this.sql = prepareStatements(database);
    this.inSnapshot = database.sqlite.transaction((read) => read()) as typeof this.inSnapshot;
  }

  async get<Document>(keys: readonly Key[]): Promise<(Entity<Document> | undefined)[]> {
    return keys.map((key) => entityOf(key, this.row(key)));
  }

  async query<Document>(query: KeyQuery): Promise<Entity<Document>[]> {
    return this.inSnapshot(() => this.matchingKeys(query).map((key) => entityOf<Document>(key, this.row(key))!));
  }

  async queryKeys(query: KeyQuery): Promise<Key[]> {
    return this.inSnapshot(() => this.matchingKeys(query));
  }

  async querySorted<Document>(query: SortedQuery): Promise<Entity<Document>[]> {
    const { kind, orderBy, after, before, project, limit } = query;
    const bounds = [after === undefined ? 'r' : textOfValue(after), before === undefined ? 't' : textOfValue(before)];
    return this.inSnapshot(() => {
      const found: Entity<Document>[] = [];
      for (const text of this.sql.sorted.iterate(kind, orderBy, ...bounds)) {
        const key = keyOfText(text);
        const entity = project ? this.projection(key, [orderBy, ...project]) : entityOf<Document>(key, this.row(key));
        if (entity && found.push(entity) >= limit) break;
      }
      return found;
    });
  }

  async kinds(): Promise<string[]> {
    const kinds: string[] = [];
    for (let kind = this.sql.nextKind.get(''); kind; kind = this.sql.nextKind.get(kind)) kinds.push(kind);
    return kinds;
  }

  async put(entities: readonly Entity[]): Promise<void> {
    for (let next = 0; next < entities.length;) {
      next = await this.database.write(() => {
        let at = next;
        for (let bytes = 0; at < entities.length && bytes < BYTES_PER_WRITE; at++) bytes += this.store(entities[at]!);
        return at;
      });
    }
  }

  insert(entity: Entity): Promise<boolean> {
    return this.database.write(() => {
      const isFree = this.version(entity.key) === undefined;
      if (isFree) this.store(entity, {});
      return isFree;
    });
  }

  async delete(keys: readonly Key[]): Promise<void> {
    if (keys.length > 0) await this.database.write(() => keys.forEach((key) => this.remove(key)));
  }

  async transact<Answer>(work: (transaction: Transaction) => Promise<Answer>): Promise<Answer> {
    const reads: { key: Key; version: number | undefined }[] = [];
    const writes: (() => unknown)[] = [];
    const answer = await work({
      get: async (keys) =>
        keys.map((key) => {
          const row = this.row(key);
          reads.push({ key, version: row?.id });
          return entityOf(key, row);
        }),
      put: (entities) => void writes.push(() => entities.forEach((entity) => this.store(entity))),
      insert: (entities) => void writes.push(() => entities.forEach((entity) => this.storeNew(entity))),
      delete: (keys) => void writes.push(() => keys.forEach((key) => this.remove(key))),
    });
    await this.database.write(() => {
      const changed = reads.find(({ key, version }) => this.version(key) !== version);
      if (changed) throw new Contention(`A ${kindOf(changed.key)} changed during the transaction.`);
      writes.forEach((write) => write());
    });
    return answer;
  }

  private row(key: Key): Row | undefined {
    return this.sql.row.get(kindOf(key), textOfKey(key));
  }

  private version(key: Key): number | undefined {
    return this.sql.version.get(kindOf(key), textOfKey(key));
  }

  private storedIndexed(kind: string, keyText: string): Entity['indexed'] {
    return parse(this.sql.indexed.get(kind, keyText));
  }

  /** As in Datastore, an entity that lacks one of the properties is not in their index. */
  private projection(key: Key, names: string[]): Entity<never> | undefined {
    const indexed = this.storedIndexed(kindOf(key), textOfKey(key))!;
    if (!names.every((name) => Object.hasOwn(indexed, name))) return undefined;
    return { key, indexed: Object.fromEntries(names.map((name) => [name, indexed[name]!])) };
  }

  /** Each filter's index is in key order, so they take turns to skip ahead until all stand on one key. */
  private matchingKeys({ kind, ancestor = [], equal = {}, after, before, limit }: KeyQuery): Key[] {
    const prefix = textOfKey(ancestor);
    let from = [prefix, after ? `${textOfKey(after)}\x01` : ''].sort(byBytes)[1]!;
    const end = [prefix + LAST_KEY_TEXT, before ? textOfKey(before) : LAST_KEY_TEXT].sort(byBytes)[0]!;
    const filters = Object.entries(equal).map(([name, value]) => [name, textOfValue(value)]);
    if (filters.length === 0) return this.sql.keys.all(kind, from, end, limit).map(keyOfText);
    if (filters.length === 1) return this.sql.range.all(kind, ...filters[0]!, from, end, limit).map(keyOfText);

    const keys: Key[] = [];
    for (let turn = 0, agreeing = 0; keys.length < limit; turn++) {
      const next = this.sql.seek.get(kind, ...filters[turn % filters.length]!, from, end);
      if (next === undefined) break;
      agreeing = next === from ? agreeing + 1 : 1;
      from = next;
      if (agreeing === filters.length) {
        keys.push(keyOfText(next));
        from += '\x01';
      }
    }
    return keys;
  }

  private storeNew(entity: Entity): void {
    if (this.version(entity.key) !== undefined) throw new KeyTaken(`That ${kindOf(entity.key)} exists already.`);
    this.store(entity, {});
  }

  /** Returns roughly the bytes written. `stored` is what is indexed under its key now, if the caller knows. */
  private store(entity: Entity, stored?: Indexed): number {
    const { key, indexed, document, bytes } = entity;
    const [kind, keyText] = [kindOf(key), textOfKey(key)];
    const json = JSON.stringify(document) as string | undefined;
    checkEntity(entity, json);
    const rows = this.reindex(kind, keyText, indexed, stored) + 1;
    this.sql.put.run(kind, keyText, indexed ? JSON.stringify(indexed) : null, json ?? null, bytes ?? null);
    return (json?.length ?? 0) + (bytes?.length ?? 0) + keyText.length * rows;
  }

  private remove(key: Key): void {
    this.reindex(kindOf(key), textOfKey(key));
    this.sql.delete.run(kindOf(key), textOfKey(key));
  }

  /** A property that keeps its value keeps its row, since each row lies on another page. Returns the rows added. */
  private reindex(
    kind: string,
    keyText: string,
    indexed: Indexed = {},
    stored = this.storedIndexed(kind, keyText) ?? {},
  ): number {
    for (const [name, value] of changedProperties(stored, indexed))
      this.sql.deleteProperty.run(kind, name, value, keyText);
    const added = changedProperties(indexed, stored);
    for (const rows of inBatches(added, PROPERTIES_PER_INSERT))
      this.sql.putProperties[rows.length - 1]!.run({ kind, keyText }, ...rows);
    return added.length;
  }
}

function byBytes(left: string, right: string): number {
  return Buffer.compare(Buffer.from(left), Buffer.from(right));
}

/** The first letter of the type keeps `1`, `'1'` and `true` apart, and puts all strings between `r` and `t`. */
function textOfValue(value: IndexedValue): string {
  return `${(typeof value)[0]}${value}`;
}

/** Each value of the properties that `other` does not have alike. An array always counts as changed. */
function changedProperties(indexed: Indexed, other: Indexed): [name: string, value: string][] {
  const changed: [string, string][] = [];
  for (const [name, values] of Object.entries(indexed)) {
    if (values === other[name]) continue;
    for (const value of Array.isArray(values) ? values : [values]) changed.push([name, textOfValue(value)]);
  }
  return changed;
}

function parse<Value>(json: string | null | undefined): Value | undefined {
  return json ? (JSON.parse(json) as Value) : undefined;
}

function entityOf<Document>(key: Key, row: Row | undefined): Entity<Document> | undefined {
  return row && { key, indexed: parse(row.indexed), document: parse(row.document), bytes: row.bytes ?? undefined };
}
