import { randomUUID } from 'node:crypto';
import { demand } from '../grpc-server';
import {
  checkEntity,
  checkKey,
  LEGACY,
  MAX_LOOKUP_KEYS,
  MAX_REQUEST_BYTES,
  sizeOfEntity,
  TRANSACTION_MS,
} from './limits';
import { ANSWER_BYTES, runQuery } from './query';
import { Table } from './table';
import { groupOf, placeOfKey } from './values';

/** A lookup defers the keys past these. */
const LOOKUP_RESULTS = 300;
const CONTENTION = 'too much contention on these datastore entities. please try again.';

/** What Google bills, and the calls that it took. `smallReads` are the rows of keys-only and projection queries. */
export const noUsage = () => ({ calls: 0, reads: 0, smallReads: 0, writes: 0, deletes: 0, bytesWritten: 0 });

interface OpenTransaction {
  startVersion: number;
  keysRead: object[];
  begunAt: number;
  usedAt: number;
}

const namespaceOf = ({ partitionId }) => partitionId?.namespaceId ?? '';
const keyOf = (mutation) => mutation.delete ?? mutation[mutation.operation].key;

/** Datastore's calls over memory. Of two transactions that conflict, the first to commit wins. */
export class Database {
  usage = noUsage();
  /** Calls refused with ABORTED. */
  conflicts = 0;
  /** The clock by which transactions expire, for a test to move. */
  now = () => Date.now();
  readonly openTransactions = new Map<string, OpenTransaction>();
  private readonly tables = new Map<string, Table>();
  private version = 0;
  /** By entity or, under the legacy limits, by group. */
  private readonly lastWrites = new Map<string, { version: number; at: number }>();

  constructor(private readonly legacy: boolean) {}

  beginTransaction() {
    const id = randomUUID();
    this.openTransactions.set(id, {
      startVersion: this.version,
      keysRead: [],
      begunAt: this.now(),
      usedAt: this.now(),
    });
    return { transaction: Buffer.from(id) };
  }

  rollback({ transaction }) {
    this.transactionOf(transaction);
    this.openTransactions.delete(String(transaction));
    return {};
  }

  lookup({ keys, readOptions }) {
    demand(keys.length > 0 && keys.length <= MAX_LOOKUP_KEYS, 'A lookup takes 1 to 1000 keys.');
    keys.forEach(checkKey);
    const begun = readOptions?.newTransaction ? this.beginTransaction().transaction : undefined;
    const id = begun ?? readOptions?.transaction;
    if (id) {
      const transaction = this.transactionOf(id);
      transaction.keysRead.push(...keys);
      // No old versions are kept, so a read that would leave the snapshot fails now, not at the commit.
      this.checkIsolation(transaction, transaction.keysRead);
    }
    const answer = { found: [], missing: [], deferred: [], transaction: begun };
    let bytes = 0;
    for (const key of keys.toReversed()) {
      const entity = this.tableOf(key).get(key);
      const isFull = answer.found.length + answer.missing.length >= LOOKUP_RESULTS || bytes >= ANSWER_BYTES;
      if (isFull) answer.deferred.push(key);
      else if (entity) answer.found.push({ entity });
      else answer.missing.push({ entity: { key } });
      if (entity) bytes += sizeOfEntity(entity);
    }
    this.usage.reads += keys.length - answer.deferred.length;
    return answer;
  }

  runQuery({ query, readOptions, partitionId }) {
    demand(query?.kind.length === 1 && !readOptions, 'The stand-in lacks such queries.', 'UNIMPLEMENTED');
    const [namespace, kind] = [namespaceOf({ partitionId }), query.kind[0].name];
    const batch = runQuery(kind === '__kind__' ? this.kinds(namespace) : this.table(namespace, kind), query, namespace);
    const rows = batch.entityResults.length;
    this.usage.reads += batch.entityResultType === 'FULL' ? Math.max(rows, 1) : 1;
    if (batch.entityResultType !== 'FULL') this.usage.smallReads += rows;
    return { batch };
  }

  commit({ mode, transaction: id, mutations }) {
    demand((mode === 'TRANSACTIONAL') === Boolean(id), 'A transactional commit, and no other, needs a transaction.');
    const keys = mutations.map(keyOf);
    for (const mutation of mutations) this.checkMutation(mutation);
    demand(id || new Set(keys.map(placeOfKey)).size === keys.length, 'A commit may not touch an entity twice.');
    this.checkSize(mutations);
    if (id) {
      const transaction = this.transactionOf(id);
      this.openTransactions.delete(String(id));
      this.checkIsolation(transaction, [...transaction.keysRead, ...keys]);
    }
    if (this.legacy) this.checkLegacyCommit(keys);
    const write = { version: ++this.version, at: Date.now() };
    for (const key of keys) this.lastWrites.set(this.unitOf(key), write);
    mutations.forEach((mutation) => this.apply(mutation));
    return { mutationResults: mutations.map(() => ({ version: write.version })) };
  }

  private checkMutation(mutation) {
    const key = keyOf(mutation);
    checkKey(key);
    if (!mutation.delete) checkEntity(mutation[mutation.operation]);
    demand(!mutation.insert || !this.tableOf(key).get(key), 'entity already exists', 'ALREADY_EXISTS');
    demand(!mutation.update || this.tableOf(key).get(key), 'no entity to update', 'NOT_FOUND');
  }

  /** What a commit deletes counts as much as what it writes. */
  private checkSize(mutations) {
    const entities = mutations.map((each) =>
      each.delete ? this.tableOf(each.delete).get(each.delete) : each[each.operation],
    );
    const bytes = entities.reduce((sum, entity) => sum + (entity ? sizeOfEntity(entity) : 0), 0);
    demand(bytes <= MAX_REQUEST_BYTES, 'datastore transaction or write too big.');
  }

  private checkIsolation({ startVersion }: OpenTransaction, keys) {
    const units = new Set<string>(keys.map((key) => this.unitOf(key)));
    demand(!this.legacy || units.size <= LEGACY.groupsInTransaction, 'operating on too many entity groups');
    this.abortIf([...units].some((unit) => this.lastWrites.get(unit)?.version > startVersion));
  }

  private checkLegacyCommit(keys) {
    demand(keys.length <= LEGACY.entitiesInCommit, 'cannot write more than 500 entities in a single call');
    this.abortIf(
      keys.some((key) => Date.now() - this.lastWrites.get(this.unitOf(key))?.at < LEGACY.msBetweenGroupWrites),
    );
  }

  private abortIf(hasConflict: boolean) {
    if (hasConflict) this.conflicts++;
    demand(!hasConflict, CONTENTION, 'ABORTED');
  }

  private apply(mutation) {
    const table = this.tableOf(keyOf(mutation));
    if (mutation.delete) {
      table.delete(mutation.delete);
      this.usage.deletes++;
    } else {
      table.put(mutation[mutation.operation]);
      this.usage.writes++;
      this.usage.bytesWritten += sizeOfEntity(mutation[mutation.operation]);
    }
  }

  private transactionOf(id: Buffer): OpenTransaction {
    const [open, now] = [this.openTransactions.get(String(id)), this.now()];
    const isAlive = open && now - open.usedAt <= TRANSACTION_MS.idle && now - open.begunAt <= TRANSACTION_MS.total;
    if (!isAlive) this.openTransactions.delete(String(id));
    demand(isAlive, 'The referenced transaction has expired or is no longer valid.');
    return Object.assign(open, { usedAt: now });
  }

  private unitOf(key): string {
    return `${namespaceOf(key)}/${this.legacy ? groupOf(key) : placeOfKey(key)}`;
  }

  /** The metadata query's rows. The service keeps statistics in kinds of its own. */
  private kinds(namespace: string): Table {
    const kinds = new Table();
    const inUse = [...this.tables]
      .filter(([name, table]) => name.startsWith(`${namespace}/`) && !table.scan('').next().done)
      .map(([name]) => name.split('/')[1]);
    for (const name of [...inUse, '__Stat_Total__'])
      kinds.put({ key: { path: [{ kind: '__kind__', name }] }, properties: {} });
    return kinds;
  }

  private tableOf(key): Table {
    return this.table(namespaceOf(key), key.path.at(-1).kind);
  }

  private table(namespace: string, kind: string): Table {
    const name = `${namespace}/${kind}`;
    if (!this.tables.has(name)) this.tables.set(name, new Table());
    return this.tables.get(name);
  }
}
