import pMap from 'p-map';
import { groupBy } from '../../../model/lists';
import { buildKey } from '../../../model/run';
import type { Entity, Key, Transaction } from '../../../platform/entities';
import type { Services } from '../../../storage/services';
import {
  newTestEntity,
  type PendingRun,
  pendingRunEntity,
  pendingRunKey,
  type StoredRun,
  type StoredTest,
  testKey,
  withUploadIds,
} from '../../runs';
import { orphansEntity, orphansKey, staged, type Orphans } from '../store/orphans';
import { mayIngest, uploadKey, uploadOf, type StoredUpload, type UploadRef } from '../store/upload';

/** The upload was deleted while it was being ingested. */
export class UploadDeleted extends Error {}

export interface RunToCommit {
  run: Entity<StoredRun>;
  children: Entity[];
}

/** With these, a commit stays within the legacy 500 entities and within 10 MiB. */
const RUNS_PER_COMMIT = 8;
const CHILDREN_IN_COMMIT = 50;
const CHILD_BYTES_IN_COMMIT = 500_000;
const CONCURRENT_MODULES = 32;

/**
 * Makes runs visible, each whole or not at all. Their blocks must be stored already. Safe to repeat. Once the upload's
 * deletion has begun it adds no run, and throws `UploadDeleted`.
 */
export async function commitRuns(services: Services, upload: UploadRef, runs: readonly RunToCommit[]): Promise<void> {
  await pMap(
    groupBy(runs, ({ run }) => run.document!.module),
    async ([module, entries]) => {
      while (entries.length > 0) await commitToGroup(services, upload, module, entries.splice(0, RUNS_PER_COMMIT));
    },
    { concurrency: CONCURRENT_MODULES },
  );
}

function isSmall({ children }: RunToCommit): boolean {
  const sizeOf = ({ document, bytes }: Entity) =>
    Buffer.byteLength(JSON.stringify(document ?? '')) + (bytes?.length ?? 0);
  if (children.length > CHILDREN_IN_COMMIT) return false;
  return children.reduce((sum, child) => sum + sizeOf(child), 0) <= CHILD_BYTES_IN_COMMIT;
}

async function commitToGroup(services: Services, upload: UploadRef, module: string, entries: RunToCommit[]) {
  const tokens = new Map<RunToCommit, string | undefined>();
  for (const entry of entries) if (!isSmall(entry)) tokens.set(entry, await putChildrenAhead(services, entry));
  const keys = [
    ...[uploadKey(upload.id), testKey(module)],
    ...entries.map(({ run }) => run.key),
    ...[...tokens.keys()].map(({ run }) => orphansKey(run.document!)),
    ...entries.flatMap(({ run }) => (namesNoBuild(run.document!) ? [pendingRunKey(module, run.document!.id)] : [])),
  ];

  await services.entities.transact(async (transaction) => {
    const found = await lookUp(transaction, keys);
    const record = found<StoredUpload>(uploadKey(upload.id))?.document;
    if (!mayIngest(record && uploadOf(record), upload)) throw new UploadDeleted();
    const test = found<StoredTest>(testKey(module))?.document;
    if (!test || test.isEmpty) transaction.put([newTestEntity(module, test)]);
    for (const entry of entries) {
      const run = entry.run.document!;
      const stored = found<StoredRun>(entry.run.key);
      if (stored) {
        const known = stored.document!.uploadIds;
        if (!known.includes(upload.id)) transaction.put([withUploadIds(stored, [...known, upload.id])]);
        continue;
      }
      if (tokens.has(entry)) adoptChildren(transaction, found(orphansKey(run)), tokens.get(entry));
      else transaction.put(entry.children);
      transaction.put([entry.run, markOf(run, found(pendingRunKey(module, run.id)), services.now())]);
    }
  });
}

/** One lookup, whose entities are then asked for by key. */
async function lookUp(transaction: Transaction, keys: Key[]) {
  const found = new Map((await transaction.get(keys)).map((entity, at) => [JSON.stringify(keys[at]), entity]));
  return <Document>(key: Key) => found.get(JSON.stringify(key)) as Entity<Document> | undefined;
}

/** Such a run's build is its upload, so it can be deleted from one build and come back in another. */
function namesNoBuild(run: StoredRun): boolean {
  return buildKey(run) !== buildKey({ ...run, uploadIds: [] });
}

/** A deletion that the alert job has yet to see stays on the mark. */
function markOf(run: StoredRun, earlier: Entity<PendingRun> | undefined, now: number): Entity<PendingRun> {
  const { key, document } = pendingRunEntity(run.module, run.id, now);
  const { removed, expired } = earlier?.document ?? {};
  return { key, document: { ...document!, ...(removed && !expired && { removed }) } };
}

function adoptChildren(
  transaction: Transaction,
  orphans: Entity<Orphans> | undefined,
  token: string | undefined,
): void {
  if (!orphans || orphans.document!.token !== token)
    throw new Error("A run's children were deleted before its commit.");
  transaction.delete([orphans.key]);
}

/** A legacy group takes one commit of up to 500 entities a second, so each batch is retried on its own. */
const CHILDREN_PER_PUT = 500;

/** Answers with the token of their record of orphans, or with nothing if the run is there already. */
async function putChildrenAhead(services: Services, { run, children }: RunToCommit): Promise<string | undefined> {
  const token = await services.entities.transact(async (transaction) => {
    const [committed, known] = await transaction.get<Orphans>([run.key, orphansKey(run.document!)]);
    if (committed) return undefined;
    const orphans = staged(run.document!, known?.document, services.now());
    transaction.put([orphansEntity(orphans)]);
    return orphans.token;
  });
  for (let start = 0; token && start < children.length; start += CHILDREN_PER_PUT) {
    await services.entities.put(children.slice(start, start + CHILDREN_PER_PUT));
  }
  return token;
}
