// Deletes the blocks and raw files that nothing uses: it marks what every other entity leads to, and then sweeps.
// It takes no lock. Whatever comes into use after it has begun was written, or written again, within BLOCK_REUSE_MS.
import pMap from 'p-map';
import { inBatches } from '../../model/lists';
import { nameOf, type Key } from '../../platform/entities';
import { BLOCK_KINDS, BLOCK_REUSE_MS, type BlockDocument } from '../blocks';
import { DIGEST_LENGTH } from '../keys';
import type { Services } from '../services';
import { Marks } from './marks';
import { Tracer, UPLOADS_FOLDER } from './trace';

/** Beyond BLOCK_REUSE_MS: longer than any writer runs, and than clocks differ. */
const MARGIN_MS = 24 * 3600_000;
const ROOTS_PER_STEP = 100;
const KEYS_PER_STEP = 500;
/** Each has up to 1 MB, and what a commit deletes counts towards its 10 MiB. */
const BLOCKS_PER_COMMIT = 10;
const CONCURRENT_COMMITS = 4;

export { UPLOADS_FOLDER };

/** What the features know of their own entities, and the collection cannot. */
export interface Roots {
  /** Kinds that hand references on to one another, in that order. Marked in another, a moving one could be missed. */
  firstKinds: readonly string[];
  /** Asked just before an old file is deleted, since an upload may have taken it up after the marking. */
  usesFile(name: string): Promise<boolean>;
}

type Stage = { mark: string; after?: Key } | { sweep: string; after?: Key } | { sweepFiles: string };

/** All that a later job needs to go on. */
export interface Collection {
  /** Milliseconds since the epoch. */
  startedAt: number;
  /** What is left to do. */
  stages: Stage[];
  /** The object that holds the marks so far. */
  marks?: string;
  deletedBlocks: number;
  deletedFiles: number;
}

export async function beginCollection({ entities, now }: Services, { firstKinds }: Roots): Promise<Collection> {
  const startedAt = now();
  const kinds = new Set([...firstKinds, ...(await entities.kinds())]);
  for (const kind of BLOCK_KINDS) kinds.delete(kind);
  const stages = [
    ...[...kinds].map((mark) => ({ mark })),
    ...BLOCK_KINDS.map((sweep) => ({ sweep })),
    // A listing has no cursor, so it is cut up by the first character of the name.
    ...[...'0123456789abcdef'].map((first) => ({ sweepFiles: UPLOADS_FOLDER + first })),
  ];
  return { startedAt, stages, deletedBlocks: 0, deletedFiles: 0 };
}

/** Takes at least one step, and no more after `deadline`. The collection is over when it has no stages left. */
export async function continueCollection(
  services: Services,
  roots: Roots,
  saved: Collection,
  deadline: number,
): Promise<Collection> {
  const { entities, objects, now } = services;
  const marks = saved.marks ? await Marks.load(objects, saved.marks, saved.startedAt) : new Marks(saved.startedAt);
  if (!marks) return beginCollection(services, roots);
  const collection = structuredClone(saved);
  const { stages } = collection;
  const tracer = new Tracer(entities, marks);
  const writtenBefore = saved.startedAt - BLOCK_REUSE_MS - MARGIN_MS;

  /** Answers with the key to go on after, if the stage has more. */
  async function step(stage: Stage): Promise<Key | undefined> {
    if ('mark' in stage) {
      const query = { kind: stage.mark, after: stage.after, limit: ROOTS_PER_STEP };
      const found = await entities.query(query);
      await tracer.trace(found);
      return found[ROOTS_PER_STEP - 1]?.key;
    }
    if ('sweep' in stage) {
      const query = { kind: stage.sweep, after: stage.after, limit: KEYS_PER_STEP };
      const keys = await entities.queryKeys(query);
      const unused = keys.filter((key) => !marks!.has(nameOf(key).slice(0, DIGEST_LENGTH)));
      collection.deletedBlocks += await deleteOldBlocks(services, unused, writtenBefore);
      return keys[KEYS_PER_STEP - 1];
    }
    collection.deletedFiles += await deleteOldFiles(services, roots, stage.sweepFiles, marks!, writtenBefore);
    return undefined;
  }
  do {
    const after = await step(stages[0]!);
    if (after) Object.assign(stages[0]!, { after });
    else stages.shift();
  } while (stages.length > 0 && now() <= deadline);
  return { ...collection, marks: stages.length > 0 ? await marks.save(objects) : undefined };
}

/** In a transaction, since a writer may store one again at any moment. Each part of a block has its own age. */
async function deleteOldBlocks(services: Services, keys: Key[], writtenBefore: number): Promise<number> {
  const deleteBatch = (batch: Key[]) =>
    services.entities.transact(async (transaction) => {
      const stored = await transaction.get<BlockDocument>(batch);
      const old = batch.filter((_, at) => (stored[at]?.document?.writtenAt ?? Infinity) < writtenBefore);
      transaction.delete(old);
      return old.length;
    });
  const counts = await pMap(inBatches(keys, BLOCKS_PER_COMMIT), deleteBatch, { concurrency: CONCURRENT_COMMITS });
  return counts.reduce((sum, count) => sum + count, 0);
}

async function deleteOldFiles({ objects }: Services, roots: Roots, prefix: string, marks: Marks, before: number) {
  let deleted = 0;
  for await (const { name, createdAt } of objects.list(prefix)) {
    if (createdAt >= before || marks.has(name) || (await roots.usesFile(name))) continue;
    await objects.delete(name);
    deleted++;
  }
  return deleted;
}
