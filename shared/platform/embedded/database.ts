import { closeSync, fsyncSync, openSync, rmSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { TransientFault } from '../faults';
import { FORMAT_VERSION, refuseNewerFormat } from '../format-version';

const SCHEMA = `
  -- A write replaces the row, so the id is also the entity's version.
  CREATE TABLE entities (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, key TEXT NOT NULL, indexed TEXT, document TEXT, bytes BLOB,
    UNIQUE (kind, key)
  );
  CREATE TABLE properties (
    kind TEXT, name TEXT, value TEXT, key TEXT, PRIMARY KEY (kind, name, value, key)
  ) WITHOUT ROWID;
  CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, upload_id TEXT NOT NULL, due_at INTEGER NOT NULL, failures INTEGER NOT NULL
  );
  CREATE INDEX messages_due ON messages (due_at);
  CREATE TABLE objects (name TEXT NOT NULL UNIQUE, created_at INTEGER NOT NULL, bytes BLOB NOT NULL);
`;

const BUSY_TIMEOUT_MS = 30_000;
/** Small writes change the same pages again and again, and a checkpoint copies each once. This is 16 MiB. */
const PAGES_PER_CHECKPOINT = 4096;

interface Write {
  apply(): unknown;
  resolve(answer: unknown): void;
  reject(error: unknown): void;
}

/** One thread's connection. Writes asked for in the same turn of the event loop share one sync to disk. */
export class Database {
  readonly sqlite: Sqlite.Database;
  private queue: Write[] = [];
  private readonly inSavepoint: (apply: () => unknown) => unknown;

  constructor(path: string) {
    this.sqlite = new Sqlite(path, { timeout: BUSY_TIMEOUT_MS });
    this.inSavepoint = this.sqlite.transaction((apply: () => unknown) => apply());
    const version = this.version();
    if (version > FORMAT_VERSION) this.sqlite.close();
    refuseNewerFormat(path, version);
    this.sqlite.pragma('journal_mode = WAL');
    this.sqlite.pragma('synchronous = FULL');
    // Each savepoint keeps a copy of the pages that it changes, by default in a temporary file.
    this.sqlite.pragma('temp_store = MEMORY');
    this.sqlite.pragma(`wal_autocheckpoint = ${PAGES_PER_CHECKPOINT}`);
    if (this.version() === 0) this.sqlite.transaction(() => this.createSchema()).immediate();
  }

  /** Runs `apply` atomically, and resolves once its changes are on disk. If it throws, only its own are undone. */
  write<Answer>(apply: () => Answer): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.queue.push({ apply, resolve, reject }) === 1) setImmediate(() => this.flush(Date.now()));
    });
  }

  close(): void {
    this.sqlite.close();
  }

  /** Leaves one file, which can be read where nothing may be written. It must be the only connection. */
  closeForStorage(): void {
    this.sqlite.pragma('journal_mode = DELETE');
    this.close();
  }

  /** The format version in the file's header. Every release refuses one that is later than its own. */
  version(): number {
    return this.sqlite.pragma('user_version', { simple: true }) as number;
  }

  setVersion(version: number): void {
    this.sqlite.pragma(`user_version = ${version}`);
  }

  private createSchema(): void {
    if (this.version() === 0) this.sqlite.exec(`${SCHEMA} PRAGMA user_version = ${FORMAT_VERSION};`);
  }

  private flush(waitingSince: number): void {
    const writes = this.queue;
    this.queue = [];
    try {
      this.begin();
      const settlers = writes.map((write) => this.attempt(write));
      this.sqlite.exec('COMMIT');
      settlers.forEach((settle) => settle());
    } catch (error) {
      if (this.sqlite.inTransaction) this.sqlite.exec('ROLLBACK');
      if (codeOf(error).startsWith('SQLITE_BUSY') && Date.now() - waitingSince < BUSY_TIMEOUT_MS) {
        this.queue = writes;
        setTimeout(() => this.flush(waitingSince), 1);
      } else {
        writes.forEach((write) => write.reject(asFault(error)));
      }
    }
  }

  /** SQLite would wait for the lock by sleeping, which would stop this thread's reads. */
  private begin(): void {
    this.sqlite.exec('PRAGMA busy_timeout = 0');
    try {
      this.sqlite.exec('BEGIN IMMEDIATE');
    } finally {
      this.sqlite.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    }
  }

  private attempt({ apply, resolve, reject }: Write): () => void {
    try {
      const answer = this.inSavepoint(apply);
      return () => resolve(answer);
    } catch (error) {
      // A full disk can end the whole transaction, and with it the other writes.
      if (!this.sqlite.inTransaction) throw error;
      return () => reject(asFault(error));
    }
  }
}

/** Writes a durable copy of one moment, without holding up writers. It reads every row, so a damaged source throws. */
export function snapshotDatabase(source: string, target: string): void {
  const sqlite = new Sqlite(source, { readonly: true, timeout: BUSY_TIMEOUT_MS });
  try {
    refuseNewerFormat(source, sqlite.pragma('user_version', { simple: true }) as number);
    sqlite.prepare('SELECT 1 FROM entities LIMIT 1').get();
    rmSync(target, { force: true });
    sqlite.prepare('VACUUM INTO ?').run(target);
  } finally {
    sqlite.close();
  }
  const file = openSync(target, 'r+');
  fsyncSync(file);
  closeSync(file);
}

function codeOf(error: unknown): string {
  return String((error as { code?: unknown } | undefined)?.code);
}

/** Faults of the disk pass once someone makes room, so they are worth a retry. */
export function asFault(error: unknown): unknown {
  const isPassing = /^(SQLITE_(BUSY|FULL|IOERR)|ENOSPC|EDQUOT|EFBIG|EMFILE)/.test(codeOf(error));
  return isPassing ? new TransientFault((error as Error).message, { cause: error }) : error;
}
