// Immutable, compressed blocks of any size, keyed by their content. They lie outside every entity group and are only
// read by key, so no transaction limits them and every read is consistent.
import { createHash } from 'node:crypto';
import type { Entity, Key } from '../platform/entities';
import type { EntityStore } from './entity-store';
import { packSections, unpackSection } from './sections';
import type { Services } from './services';

/** TestCaseRun holds the columns of runs' cases, and Block all else. */
export const BLOCK_KINDS = ['TestCaseRun', 'Block'] as const;
export type BlockKind = (typeof BLOCK_KINDS)[number];

export interface BlockDocument {
  /** Milliseconds since the epoch. */
  writtenAt: number;
  /** Further entities, named `<id>.1` and so on, hold what does not fit in this one. */
  parts?: number;
}

/**
 * A writer reuses a stored block only if it is younger than this, and otherwise writes it again. So a block that is
 * well past this age and that nothing points to can be deleted without a lock: no running writer counts on it.
 * To point to a block is to hold its ID as text, in any entity or in a block that is in use.
 */
export const BLOCK_REUSE_MS = 7 * 24 * 3600_000;

const PART_BYTES = 900_000;
const STAGED_BYTES = 4_000_000;
const COMPRESSING_BYTES = 4_000_000;
/** Between these, other requests get their turn, and one that has filled the heap is stopped. */
const DECODED_AT_ONCE = 16;
const BYTES_PER_LOOKUP = 8_000_000;

export function blockKey(kind: BlockKind, id: string, part = 0): Key {
  return [kind, part === 0 ? id : `${id}.${part}`];
}

export function blockIdOf(sections: readonly Buffer[]): string {
  const digest = createHash('sha256').update(sections.map(({ length }) => length).join() + ';');
  for (const section of sections) digest.update(section);
  return digest.digest().toString('hex', 0, 16);
}

export interface PackedBlock {
  kind: BlockKind;
  id: string;
  packed: Buffer;
}

/** Collects blocks, and stores those that are new. Nothing may point to one before `flush` has returned. */
export class BlockWriter {
  private readonly seen = new Set<string>();
  private compressing: Promise<PackedBlock>[] = [];
  private compressingBytes = 0;
  private staged: PackedBlock[] = [];
  private stagedBytes = 0;

  /** Compressed blocks wait in memory up to `maxStagedBytes`. With a `reuseMs` of 0, each is written, stored or not. */
  constructor(
    private readonly services: Pick<Services, 'entities' | 'now'>,
    private readonly maxStagedBytes = STAGED_BYTES,
    private readonly reuseMs = BLOCK_REUSE_MS,
  ) {}

  /** Returns the block's ID. The sections must not change afterwards. `kept` gets the block, for `addAgain`. */
  add(kind: BlockKind, sections: readonly Buffer[], kept?: Promise<PackedBlock>[]): string {
    const id = blockIdOf(sections);
    const isNew = this.isNew(kind, id);
    if (!isNew && !kept) return id;
    const packing = packSections(sections).then((packed) => ({ kind, id, packed }));
    kept?.push(packing);
    if (isNew) this.compressing.push(packing);
    for (const { length } of sections) this.compressingBytes += length;
    return id;
  }

  /** One that this writer or another has packed before. */
  addAgain(block: PackedBlock): void {
    if (this.isNew(block.kind, block.id)) this.hold(block);
  }

  /** Await this now and then while adding, to bound memory. */
  async drain(): Promise<void> {
    if (this.compressingBytes > COMPRESSING_BYTES) await this.stage();
    if (this.stagedBytes > this.maxStagedBytes) await this.flush();
  }

  async flush(): Promise<void> {
    await this.stage();
    while (this.staged.length > 0) {
      let bytes = 0;
      const count = this.staged.findIndex(({ packed }) => (bytes += packed.length) > BYTES_PER_LOOKUP) + 1;
      const batch = this.staged.splice(0, count || Infinity);
      await this.storeNew(batch);
    }
    this.stagedBytes = 0;
  }

  private async stage(): Promise<void> {
    const { compressing } = this;
    this.compressing = [];
    this.compressingBytes = 0;
    for (const block of await Promise.all(compressing)) this.hold(block);
  }

  private isNew(kind: BlockKind, id: string): boolean {
    return this.seen.size < this.seen.add(kind + id).size;
  }

  private hold(block: PackedBlock): void {
    this.staged.push(block);
    this.stagedBytes += block.packed.length;
  }

  private async storeNew(blocks: PackedBlock[]): Promise<void> {
    const { entities, now } = this.services;
    const stored = await entities.get<BlockDocument>(blocks.map(({ kind, id }) => blockKey(kind, id)));
    const isReusable = (at: number) => (stored[at]?.document?.writtenAt ?? -Infinity) > now() - this.reuseMs;
    const fresh = blocks.filter((_, at) => !isReusable(at)).map((block) => entitiesOf(block, now()));
    // The first part goes last, because finding it is taken to mean that the whole block is there.
    for (const batch of [fresh.flatMap((parts) => parts.slice(1)), fresh.map((parts) => parts[0]!)]) {
      if (batch.length > 0) await entities.put(batch);
    }
  }
}

function entitiesOf({ kind, id, packed }: PackedBlock, writtenAt: number): Entity<BlockDocument>[] {
  const parts = Math.max(Math.ceil(packed.length / PART_BYTES), 1);
  return Array.from({ length: parts }, (_, part) => ({
    key: blockKey(kind, id, part),
    document: part === 0 && parts > 1 ? { writtenAt, parts } : { writtenAt },
    bytes: packed.subarray(part * PART_BYTES, (part + 1) * PART_BYTES),
  }));
}

/** How to read some sections of a kind of block. What it decodes is cached and shared, so callers must not change it. */
export interface BlockDecoder<Value extends object> {
  kind: BlockKind;
  /** Unique among decoders. */
  name: string;
  sections: readonly number[];
  decode(sections: Buffer[]): Value;
}

/** One value for each ID, in order, in at most one lookup unless a block has several parts. */
export async function readBlocks<Value extends object>(
  entities: EntityStore,
  decoder: BlockDecoder<Value>,
  ids: readonly string[],
): Promise<Value[]> {
  const { cache } = entities;
  const values = new Map(ids.map((id) => [id, cache.get(decoder.name + id) as Value | undefined]));
  const missing = [...values.keys()].filter((id) => !values.get(id));
  const heads =
    missing.length > 0 ? await entities.get<BlockDocument>(missing.map((id) => blockKey(decoder.kind, id))) : [];
  for (let start = 0; start < missing.length; start += DECODED_AT_ONCE) {
    if (start > 0) await entities.pace();
    await Promise.all(
      missing.slice(start, start + DECODED_AT_ONCE).map(async (id, at) => {
        const packed = await joinParts(entities, decoder.kind, id, heads[start + at]);
        values.set(id, await decodeBlock(entities, decoder, id, packed));
      }),
    );
  }
  return ids.map((id) => values.get(id)!);
}

/** For a block whose bytes are at hand. */
export async function decodeBlock<Value extends object>(
  entities: EntityStore,
  decoder: BlockDecoder<Value>,
  id: string,
  packed: Buffer,
): Promise<Value> {
  const known = entities.cache.get(decoder.name + id);
  if (known) return known as Value;
  const sections = await Promise.all(decoder.sections.map((section) => unpackSection(packed, section)));
  const value = decoder.decode(sections);
  entities.cache.set(decoder.name + id, value, { size: sections.reduce((sum, { length }) => sum + length, 200) });
  return value;
}

export async function joinParts(
  entities: EntityStore,
  kind: BlockKind,
  id: string,
  head?: Entity<BlockDocument>,
): Promise<Buffer> {
  const restKeys = Array.from({ length: (head?.document?.parts ?? 1) - 1 }, (_, at) => blockKey(kind, id, at + 1));
  const parts = [head, ...(restKeys.length > 0 ? await entities.get(restKeys) : [])].map((part) => {
    if (!part?.bytes) throw new Error(`The ${kind} ${id} is missing.`);
    return part.bytes;
  });
  return parts.length === 1 ? parts[0]! : Buffer.concat(parts);
}
