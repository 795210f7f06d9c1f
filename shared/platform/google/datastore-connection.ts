import type { google } from '@google-cloud/datastore/build/protos/protos';
// The package's generated client. The layer above it copies every entity, opens a transaction for each parallel read
// and drops the limit of a query that was cut short; loading it also takes a file that no bundle holds.
import { DatastoreClient } from '@google-cloud/datastore/build/src/v1/datastore_client.js';
import type { EntityMessage, KeyMessage, Mutation, QueryMessage } from './datastore-codec';
import { answerOf, clientOptions, fewAttempts, singleAttempt } from './grpc';
import type { GoogleSettings } from './settings';

export type TransactionId = Uint8Array;
type Filter = google.datastore.v1.IFilter;
type ReadOptions = google.datastore.v1.IReadOptions;

const MAX_QUERY_LIMIT = 2 ** 31 - 1;

/** Datastore's calls, each followed to its end, within one namespace. */
export class DatastoreConnection {
  private readonly client: DatastoreClient;
  private readonly database: { projectId: string; databaseId?: string };

  /** Absent for the default namespace. */
  private readonly partitionId?: { namespaceId: string };

  constructor(settings: GoogleSettings, namespace?: { id: string; beside: DatastoreConnection }) {
    const { GOOGLE_CLOUD_PROJECT, VTS_DATABASE, DATASTORE_EMULATOR_HOST } = settings;
    this.client =
      namespace?.beside.client ?? new DatastoreClient(clientOptions(GOOGLE_CLOUD_PROJECT, DATASTORE_EMULATOR_HOST));
    this.partitionId = namespace && { namespaceId: namespace.id };
    this.database = { projectId: GOOGLE_CLOUD_PROJECT, databaseId: VTS_DATABASE };
  }

  /** One call, which may defer keys and answers in any order. */
  lookup(keys: KeyMessage[], readOptions?: ReadOptions): Promise<google.datastore.v1.ILookupResponse> {
    const placed = keys.map((key) => this.placeKey(key));
    return answerOf(this.client.lookup({ ...this.database, keys: placed, readOptions }, fewAttempts()));
  }

  async runQuery(query: QueryMessage, limit: number): Promise<EntityMessage[]> {
    const found: EntityMessage[] = [];
    let startCursor: QueryMessage['startCursor'];
    const filter = query.filter && this.placeFilter(query.filter);
    while (found.length < limit) {
      const rest = { ...query, filter, startCursor, limit: { value: Math.min(limit - found.length, MAX_QUERY_LIMIT) } };
      const { batch } = await answerOf(
        this.client.runQuery({ ...this.database, partitionId: this.partitionId, query: rest }, fewAttempts()),
      );
      for (const { entity } of batch!.entityResults!) found.push(entity!);
      if (batch!.moreResults !== 'NOT_FINISHED') break;
      startCursor = batch!.endCursor;
    }
    return found;
  }

  async begin(): Promise<TransactionId> {
    return (await answerOf(this.client.beginTransaction({ ...this.database }, fewAttempts()))).transaction as Buffer;
  }

  async commit(changes: Mutation[], transaction?: TransactionId): Promise<void> {
    const mutations = changes.map((mutation) => this.placeMutation(mutation));
    const mode = transaction ? 'TRANSACTIONAL' : 'NON_TRANSACTIONAL';
    await answerOf(this.client.commit({ ...this.database, mode, transaction, mutations }, singleAttempt()));
  }

  async rollback(transaction: TransactionId): Promise<void> {
    await answerOf(this.client.rollback({ ...this.database, transaction }, singleAttempt()));
  }

  close(): Promise<void> {
    return this.client.close();
  }

  /** A key that names no namespace is in the default one, whatever the request around it says. */
  private placeKey({ path }: KeyMessage): KeyMessage {
    return { partitionId: this.partitionId, path };
  }

  private placeMutation({ upsert, insert, delete: deleted }: Mutation): Mutation {
    const place = (entity: EntityMessage) => ({ ...entity, key: this.placeKey(entity.key!) });
    if (deleted) return { delete: this.placeKey(deleted) };
    return upsert ? { upsert: place(upsert) } : { insert: place(insert!) };
  }

  private placeFilter({ compositeFilter: all, propertyFilter: one }: Filter): Filter {
    if (all) return { compositeFilter: { ...all, filters: all.filters!.map((each) => this.placeFilter(each)) } };
    const key = one!.value!.keyValue;
    return { propertyFilter: key ? { ...one, value: { keyValue: this.placeKey(key) } } : one };
  }
}
