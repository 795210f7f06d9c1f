// A run's profiling points and covered files are its children. The bulk of each lies in its own entity when small, and
// otherwise in a block.
import type { PointHeader } from '../../../model/measurements';
import type { Entities, Entity, Key } from '../../../platform/entities';
import { readBlocks, type BlockDecoder, type BlockWriter } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { Kind } from '../../../storage/kind';
import type { Pinned } from '../../../storage/pinned';
import { packSections, unpackSection } from '../../../storage/sections';

/** Before compression. 500 such entities, which is a legacy commit, stay under 10 MiB. */
const MAX_INLINE_BYTES = 16_000;

export interface FileHeader {
  path: string;
  project: string;
  revision: string;
  /** It was reported with a `/` in front, which an export puts back. */
  isAbsolute?: boolean;
}

export type HeaderFields = 'id' | 'name' | 'case' | 'options' | 'type' | 'regressionMode' | 'xLabel' | 'yLabel';

type ChildKind<Header> = Kind<[run: Key, name: string], Header & { block?: string }>;

export const POINTS: ChildKind<Pinned<PointHeader, HeaderFields>> = new Kind('ProfilingPointRun', ([run, name]) => [
  ...run,
  name,
]);
export const FILES: ChildKind<FileHeader> = new Kind('Coverage', ([run, name]) => [...run, name]);

/** Makes the entity once the run's key is known, which depends on all its children. */
export type Child = (run: Key) => Entity;

export async function packChild<Header>(
  blocks: BlockWriter,
  kind: ChildKind<Header>,
  name: string,
  header: Header,
  sections: Buffer[],
): Promise<Child> {
  const isSmall = sections.reduce((sum, { length }) => sum + length, 0) <= MAX_INLINE_BYTES;
  const block = isSmall ? undefined : blocks.add('Block', sections);
  const bytes = isSmall ? await packSections(sections) : undefined;
  return (run) => ({ ...kind.entity([run, name], { ...header, block }), bytes });
}

/** One answer for each name. */
export async function readChildren<Header, Bulk extends object>(
  entities: EntityStore,
  kind: ChildKind<Header>,
  decoder: BlockDecoder<Bulk>,
  run: Key,
  names: readonly string[],
): Promise<({ header: Header; bulk: Bulk } | undefined)[]> {
  const found = await entities.get<Header & { block?: string }>(names.map((name) => kind.key([run, name])));
  const ids = found.flatMap((entity) => entity?.document!.block ?? []);
  const fromBlocks = (await readBlocks(entities, decoder, ids)).values();
  const unpack = async (bytes: Buffer) =>
    decoder.decode(await Promise.all(decoder.sections.map((section) => unpackSection(bytes, section))));
  return Promise.all(
    found.map(async (entity) => {
      if (!entity) return undefined;
      const header = entity.document!;
      return { header, bulk: header.block ? fromBlocks.next().value! : await unpack(entity.bytes!) };
    }),
  );
}

/** Of a run's points and covered files. */
export async function measurementKeys(entities: Entities, run: Key): Promise<Key[]> {
  const keys: Key[] = [];
  for (const kind of [POINTS, FILES])
    for await (const key of kind.scanKeys(entities, { ancestor: run })) keys.push(key);
  return keys;
}
