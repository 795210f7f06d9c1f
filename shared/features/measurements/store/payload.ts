// The bulk of a profiling point or a coverage file: in its own entity when small, and otherwise in a block.
import type { Entity } from '../../../platform/entities';
import { readBlocks, type BlockDecoder, type BlockWriter } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { packSections, unpackSection } from '../../../storage/sections';

/** Before compression. 500 such entities, which is a legacy commit, stay under 10 MiB. */
const MAX_INLINE_BYTES = 16_000;

export interface WithPayload {
  block?: string;
}

/** A run's child before the run's key is known, which depends on all its children. */
export interface Child<Document> {
  name: string;
  document: Document & WithPayload;
  bytes?: Buffer;
}

export async function packChild<Document>(
  blocks: BlockWriter,
  name: string,
  document: Document,
  sections: Buffer[],
): Promise<Child<Document>> {
  const size = sections.reduce((sum, { length }) => sum + length, 0);
  if (size <= MAX_INLINE_BYTES)
    return { name, document: { ...document, block: undefined }, bytes: await packSections(sections) };
  return { name, document: { ...document, block: blocks.add('Block', sections) } };
}

export async function readPayloads<Value extends object>(
  entities: EntityStore,
  decoder: BlockDecoder<Value>,
  children: readonly Entity<WithPayload>[],
): Promise<Value[]> {
  const fromBlocks = (await readBlocks(entities, decoder, payloadBlocks(children))).values();
  const unpack = async (bytes: Buffer) =>
    decoder.decode(await Promise.all(decoder.sections.map((section) => unpackSection(bytes, section))));
  return Promise.all(
    children.map(async ({ document, bytes }) => (document!.block ? fromBlocks.next().value! : unpack(bytes!))),
  );
}

function payloadBlocks(children: readonly Entity<WithPayload>[]): string[] {
  return children.flatMap(({ document }) => document!.block ?? []);
}

export function numbersSection(numbers: ArrayLike<number>): Buffer {
  return Buffer.from(Float64Array.from(numbers).buffer);
}

/** Copies, since a section need not start on a multiple of 8. */
export function parseNumbers(section: Buffer): Float64Array {
  return new Float64Array(new Uint8Array(section).buffer);
}
