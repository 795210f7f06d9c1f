import type { Entity, Key, Transaction } from '../entities';
import { identityOf, lookUpAll } from './datastore-batches';
import { encodeEntity, encodeKey, type KeyMessage, type Mutation } from './datastore-codec';
import type { DatastoreConnection, TransactionId } from './datastore-connection';

/** Begins within its first read, which saves a call. Reads made meanwhile wait for that one, and join it. */
export class DatastoreTransaction implements Transaction {
  private id?: Promise<TransactionId>;
  private readonly mutations = new Map<string, Mutation>();

  constructor(private readonly connection: DatastoreConnection) {}

  get<Document>(keys: readonly Key[]): Promise<(Entity<Document> | undefined)[]> {
    return lookUpAll(keys, (wanted) => this.lookup(wanted));
  }

  put(entities: readonly Entity[]): void {
    for (const entity of entities) this.mutations.set(identityOf(entity.key), { upsert: encodeEntity(entity) });
  }

  insert(entities: readonly Entity[]): void {
    for (const entity of entities) this.mutations.set(identityOf(entity.key), { insert: encodeEntity(entity) });
  }

  delete(keys: readonly Key[]): void {
    for (const key of keys) this.mutations.set(identityOf(key), { delete: encodeKey(key) });
  }

  async commit(): Promise<void> {
    if (!this.id && this.mutations.size === 0) return;
    this.id ??= this.connection.begin();
    await this.connection.commit([...this.mutations.values()], await this.id);
  }

  /** Frees the locks now, not after a minute. Its own failure would only hide the one that led here. */
  async abandon(): Promise<void> {
    await this.id?.then((id) => this.connection.rollback(id)).catch(() => undefined);
  }

  private async lookup(keys: KeyMessage[]) {
    if (this.id) return this.connection.lookup(keys, { transaction: await this.id });
    const first = this.connection.lookup(keys, { newTransaction: { readWrite: {} } });
    this.id = first.then(({ transaction }) => transaction as TransactionId);
    await this.id;
    return first;
  }
}
