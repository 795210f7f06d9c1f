import pMap from 'p-map';
import { groupBy, inBatches } from '../../../model/lists';
import type { Entity, Key, Transaction } from '../../../platform/entities';
import { KeyTaken } from '../../../platform/faults';
import type { Services } from '../../../storage/services';
import {
  addedRunEntity,
  keysForAddedRun,
  newTestEntity,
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

/** What a legacy commit takes beside the Upload, which it reads. The bytes are half of its limit, since keys count too. */
const COMMIT = { groups: 24, entities: 500, bytes: 5_000_000 };
/** A run with more has its children put ahead of it. */
const CHILDREN_IN_COMMIT = { entities: 50, bytes: 500_000 };
/** Beside its children, a run may write itself, its task, its module's Test, and the end of its record of orphans. */
const ENTITIES_OF_RUN = 4;
const CONCURRENT_COMMITS = 8;

interface SizedRun extends RunToCommit {
  isSmall: boolean;
  /** Of a commit, from 0 to 1. */
  share: number;
}

/**
 * Makes runs visible, each whole or not at all. Their blocks must be stored already. Safe to repeat. Once the upload's
 * deletion has begun it adds no run, and throws `UploadDeleted`.
 */
export async function commitRuns(services: Services, upload: UploadRef, runs: readonly RunToCommit[]): Promise<void> {
  const modules = [...groupBy(runs.map(sized), ({ run }) => run.document!.module).values()];
  const shareOf = (ofModule: SizedRun[]) => ofModule.reduce((sum, { share }) => sum + share, 0);
  // Modules share a commit. One that is too large for a commit stands alone, and has several in turn.
  await pMap(
    inBatches(modules, COMMIT.groups, (ofModule) => Math.max(shareOf(ofModule) * COMMIT.groups, 1)),
    async (batch) => {
      for (const entries of inBatches(batch.flat(), 1, ({ share }) => share)) await commit(services, upload, entries);
    },
    { concurrency: CONCURRENT_COMMITS },
  );
}

function sized({ run, children }: RunToCommit): SizedRun {
  const bytesOf = ({ document, bytes }: Entity) =>
    Buffer.byteLength(JSON.stringify(document ?? '')) + (bytes?.length ?? 0);
  const childBytes =
    children.length > CHILDREN_IN_COMMIT.entities ? Infinity : children.reduce((sum, each) => sum + bytesOf(each), 0);
  const isSmall = childBytes <= CHILDREN_IN_COMMIT.bytes;
  // Its task may hold an earlier copy of it.
  const bytes = 2 * bytesOf(run) + (isSmall ? childBytes : 0);
  const entities = ENTITIES_OF_RUN + (isSmall ? children.length : 0);
  return { run, children, isSmall, share: Math.max(entities / COMMIT.entities, bytes / COMMIT.bytes) };
}

async function commit(services: Services, upload: UploadRef, entries: SizedRun[]): Promise<void> {
  const tokens = new Map<RunToCommit, string | undefined>();
  await pMap(
    groupBy(entries, ({ run }) => run.document!.module).values(),
    async (ofModule) => {
      for (const entry of ofModule) if (!entry.isSmall) tokens.set(entry, await putChildrenAhead(services, entry));
    },
    { concurrency: CONCURRENT_COMMITS },
  );
  const attempt = (mayExist: boolean) =>
    services.entities.transact((transaction) => write(transaction, services, upload, { entries, tokens, mayExist }));
  // As a rule every run is new, so none is read until a commit has shown otherwise. But a run with a token is read: if
  // a rival has committed it, its record of orphans is gone, and that is no fault.
  await attempt(tokens.size > 0).catch((error: unknown) => {
    if (!(error instanceof KeyTaken)) throw error;
    return attempt(true);
  });
}

interface Commit {
  entries: RunToCommit[];
  /** Of the runs whose children were put ahead. */
  tokens: Map<RunToCommit, string | undefined>;
  mayExist: boolean;
}

async function write(
  transaction: Transaction,
  { now }: Services,
  upload: UploadRef,
  { entries, tokens, mayExist }: Commit,
) {
  const runs = entries.map(({ run }) => run.document!);
  const modules = [...new Set(runs.map(({ module }) => module))];
  const found = await lookUp(transaction, [
    uploadKey(upload.id),
    ...modules.map(testKey),
    ...(mayExist ? entries.map(({ run }) => run.key) : []),
    ...[...tokens.keys()].map(({ run }) => orphansKey(run.document!)),
    ...runs.flatMap(keysForAddedRun),
  ]);
  const record = found<StoredUpload>(uploadKey(upload.id))?.document;
  if (!mayIngest(record && uploadOf(record), upload)) throw new UploadDeleted();
  for (const module of modules) {
    const test = found<StoredTest>(testKey(module))?.document;
    if (!test || test.isEmpty) transaction.put([newTestEntity(module, test)]);
  }
  for (const entry of entries) {
    const run = entry.run.document!;
    const stored = mayExist && found<StoredRun>(entry.run.key);
    if (stored) {
      const known = stored.document!.uploadIds;
      if (!known.includes(upload.id)) transaction.put([withUploadIds(stored, [...known, upload.id])]);
      continue;
    }
    if (tokens.has(entry)) adoptChildren(transaction, found(orphansKey(run)), tokens.get(entry));
    else transaction.put(entry.children);
    transaction.insert([entry.run]);
    transaction.put([addedRunEntity(run, found, now())]);
  }
}

/** One lookup, whose entities are then asked for by key. */
async function lookUp(transaction: Transaction, keys: Key[]) {
  const found = new Map((await transaction.get(keys)).map((entity, at) => [JSON.stringify(keys[at]), entity]));
  return <Document>(key: Key) => found.get(JSON.stringify(key)) as Entity<Document> | undefined;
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
