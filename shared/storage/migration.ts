// Brings stored data to the current format version. The steps lie in the features' stores, and are listed in
// functions/migrations.ts. While they run, nothing else reads or writes results, but uploads may still be accepted.
import { Problem } from '../model/errors';
import type { Entity, Key } from '../platform/entities';
import { FORMAT_VERSION } from '../platform/format-version';
import { formatEntity, getFormat, type Format, type Progress } from './format';
import { holdsLease, underLease, type Lease } from './lease';
import type { Services } from './services';

export interface MigrationStep {
  /** What it does, such as `index runs by suite`. People see it, and progress is saved under it. */
  name: string;
  /**
   * Does a few seconds of work at most, and answers with where to go on, or with no cursor at the end. After a kill it
   * is called again with an earlier cursor, so it must be safe to repeat on data that it has already changed.
   */
  runBatch(services: Services, cursor: string | undefined): Promise<{ cursor?: string; count: number }>;
}

/** By the version that they lead to. */
export type Migrations = Record<number, readonly MigrationStep[]>;

/** Is given a line such as `step 2 of 5, index runs by suite: 1,200 done`. */
export type ShowProgress = (line: string) => void;

const BATCH_SIZE = 100;
/** A legacy database takes one write a second to the entity that holds the progress. */
const SAVE_EVERY_MS = 2000;
/** A function that is killed holds up the migration until its lease ends, so the lease is short and is taken anew. */
const SLICE_MS = 30_000;
const LEASE_MS = 5 * 60_000;

type Stored<Document> = Entity<Document> & { document: Document };

/** A step that hands every entity of a kind to `work`, a batch at a time, in key order. */
export function forEachBatch<Document>(
  name: string,
  kind: { name: string },
  work: (batch: Stored<Document>[], services: Services) => Promise<unknown>,
  limit = BATCH_SIZE,
): MigrationStep {
  return {
    name,
    async runBatch(services, cursor) {
      const after = cursor === undefined ? undefined : (JSON.parse(cursor) as Key);
      const batch = (await services.entities.query({ kind: kind.name, after, limit })) as Stored<Document>[];
      if (batch.length > 0) await work(batch, services);
      return { cursor: batch.length < limit ? undefined : JSON.stringify(batch.at(-1)!.key), count: batch.length };
    },
  };
}

/** A step that stores what `change` answers for each entity of a kind: its new form, other entities, or none. */
export function rewriteEach<Document>(
  name: string,
  kind: { name: string },
  change: (entity: Stored<Document>, services: Services) => Entity[] | Promise<Entity[]>,
): MigrationStep {
  return forEachBatch<Document>(name, kind, async (batch, services) => {
    const changed = (await Promise.all(batch.map(async (entity) => change(entity, services)))).flat();
    // Several entities may answer with the same other one, and a put takes each key once.
    await services.entities.put([...new Map(changed.map((entity) => [JSON.stringify(entity.key), entity])).values()]);
  });
}

interface Course {
  save(progress: Progress): Promise<void>;
  show: ShowProgress;
  /** Milliseconds since the epoch. At least one batch is run, whatever the time. */
  deadline: number;
}

/** Goes on from `saved`, and answers whether every step has ended. */
export async function continueSteps(
  services: Services,
  steps: readonly MigrationStep[],
  saved: Progress,
  { save, show, deadline }: Course,
): Promise<boolean> {
  let progress = saved;
  let savedAt = services.now();
  for (const [at, step] of steps.entries()) {
    while (!progress.done.includes(step.name)) {
      const { cursor, count: added } = await step.runBatch(services, progress.cursor);
      const count = progress.count + added;
      const hasEnded = cursor === undefined;
      progress = hasEnded ? { done: [...progress.done, step.name], count: 0 } : { done: progress.done, cursor, count };
      const isLate = services.now() > deadline;
      // A step is never repeated once the next has begun, since the next may change what it reads.
      if (!hasEnded && !isLate && services.now() < savedAt + SAVE_EVERY_MS) continue;
      await save(progress);
      savedAt = services.now();
      show(`step ${at + 1} of ${steps.length}, ${step.name}: ${count.toLocaleString('en')} done`);
      if (isLate) return false;
    }
  }
  return true;
}

export function requireMigratable(migrations: Migrations, version: number): void {
  if (version >= FORMAT_VERSION || migrations[version + 1]) return;
  throw new Problem(400, `This vts-dashboard cannot migrate format version ${version}. Use an older release first.`);
}

/** Goes on with the migration that `openFormat` recorded, and answers whether it has ended. */
export async function continueMigration(
  services: Services,
  migrations: Migrations,
  { show, deadline = Infinity, lease }: { show: ShowProgress; deadline?: number; lease?: Lease },
): Promise<boolean> {
  const record = (migration: Format['migration']) =>
    services.entities.transact(async (transaction) => {
      if (lease && !(await holdsLease(transaction, lease))) throw new Error('Another job took the migration over.');
      transaction.put([formatEntity({ ...(await getFormat(transaction))!, migration })]);
    });
  for (;;) {
    const migration = (await getFormat(services.entities))?.migration;
    if (!migration) return true;
    const { from } = migration;
    requireMigratable(migrations, from);
    const save = (progress: Progress) => record({ ...progress, from });
    if (!(await continueSteps(services, migrations[from + 1]!, migration, { save, show, deadline }))) return false;
    await record(from + 1 < FORMAT_VERSION ? { from: from + 1, done: [], count: 0 } : undefined);
  }
}

/** For a job, beside which another may run. Answers whether the migration has ended. */
export async function migrateUntil(services: Services, migrations: Migrations, deadline: number): Promise<boolean> {
  const show = (progress: string) => services.log.info({ progress }, 'migrating');
  for (;;) {
    const hasEnded = await underLease(services, 'migration', LEASE_MS, (lease) =>
      continueMigration(services, migrations, { show, lease, deadline: Math.min(deadline, services.now() + SLICE_MS) }),
    );
    if (hasEnded !== false || services.now() > deadline) return hasEnded ?? false;
  }
}
