import pMap from 'p-map';
import pRetry from 'p-retry';
import type { Entities, Entity, Key, KeyQuery, SortedQuery, Transaction } from '../entities';
import { CommitTooLarge, Contention, KeyTaken } from '../faults';
import { distinctKeys, lookUpAll, PARALLEL_CALLS, splitIntoCommits } from './datastore-batches';
import * as codec from './datastore-codec';
import { DatastoreConnection } from './datastore-connection';
import { DatastoreTransaction } from './datastore-transaction';
import type { GoogleSettings } from './settings';

/** Some ten seconds in all: several turns of a legacy group, which takes one write a second. */
const BUSY_GROUP_BACKOFF = { retries: 8, minTimeout: 100, maxTimeout: 2500, randomize: true };

export class DatastoreEntities implements Entities {
  constructor(
    private readonly settings: GoogleSettings,
    private readonly connection = new DatastoreConnection(settings),
  ) {}

  /** It shares this one's client. */
  inNamespace(id: string): DatastoreEntities {
    return new DatastoreEntities(
      this.settings,
      new DatastoreConnection(this.settings, { id, beside: this.connection }),
    );
  }

  get<Document>(keys: readonly Key[]): Promise<(Entity<Document> | undefined)[]> {
    return lookUpAll(keys, (wanted) => this.connection.lookup(wanted));
  }

  async query<Document>(query: KeyQuery): Promise<Entity<Document>[]> {
    const found = await this.connection.runQuery(codec.encodeKeyQuery(query), query.limit);
    return found.map(codec.decodeEntity<Document>);
  }

  async queryKeys(query: KeyQuery): Promise<Key[]> {
    const keysOnly = { ...codec.encodeKeyQuery(query), projection: [{ property: { name: codec.KEY_PROPERTY } }] };
    const found = await this.connection.runQuery(keysOnly, query.limit);
    return found.map(({ key }) => codec.decodeKey(key!));
  }

  async querySorted<Document>(query: SortedQuery): Promise<Entity<Document>[]> {
    const found = await this.connection.runQuery(codec.encodeSortedQuery(query), query.limit);
    return found.map(codec.decodeEntity<Document>);
  }

  /** Those of Datastore's own statistics begin with two underscores. */
  async kinds(): Promise<string[]> {
    const query = { kind: [{ name: '__kind__' }], projection: [{ property: { name: codec.KEY_PROPERTY } }] };
    const found = await this.connection.runQuery(query, Infinity);
    return found.map(({ key }) => key!.path![0]!.name!).filter((kind) => !kind.startsWith('__'));
  }

  async put(entities: readonly Entity[]): Promise<void> {
    await this.write(entities.map((entity) => ({ upsert: codec.encodeEntity(entity) })));
  }

  async insert(entity: Entity): Promise<boolean> {
    try {
      await this.write([{ insert: codec.encodeEntity(entity) }]);
      return true;
    } catch (error) {
      if (error instanceof KeyTaken) return false;
      throw error;
    }
  }

  async delete(keys: readonly Key[]): Promise<void> {
    // A commit may not touch a key twice.
    const deletions = distinctKeys(keys).map((key) => ({ delete: codec.encodeKey(key) }));
    await pMap(splitIntoCommits(deletions), (batch) => this.deleteInHalves(batch), { concurrency: PARALLEL_CALLS });
  }

  async transact<Answer>(work: (transaction: Transaction) => Promise<Answer>): Promise<Answer> {
    const transaction = new DatastoreTransaction(this.connection);
    try {
      const answer = await work(transaction);
      await transaction.commit();
      return answer;
    } catch (error) {
      await transaction.abandon();
      throw error;
    }
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  /** The sizes of the entities are not known here, so a commit that proves too large is halved. */
  private async deleteInHalves(deletions: codec.Mutation[]): Promise<void> {
    try {
      await this.write(deletions);
    } catch (error) {
      if (!(error instanceof CommitTooLarge) || deletions.length === 1) throw error;
      const half = Math.ceil(deletions.length / 2);
      await this.deleteInHalves(deletions.slice(0, half));
      await this.deleteInHalves(deletions.slice(half));
    }
  }

  /** These writes depend on no read, so one that met a busy group is simply sent again. */
  private async write(mutations: codec.Mutation[]): Promise<void> {
    const commit = (batch: codec.Mutation[]) =>
      pRetry(() => this.connection.commit(batch), {
        ...BUSY_GROUP_BACKOFF,
        shouldRetry: ({ error }) => error instanceof Contention,
      });
    await pMap(splitIntoCommits(mutations), commit, { concurrency: PARALLEL_CALLS });
  }
}
