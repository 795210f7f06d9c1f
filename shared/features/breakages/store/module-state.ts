// The blocks of a module's state: the state itself, its tables of cases, and its pages of breakages.
import { NotFound } from '../../../model/errors';
import { groupBy } from '../../../model/lists';
import { blockIdOf, decodeBlock, readBlocks, type BlockDecoder, type BlockWriter } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { jsonSection, packSections, parseSection } from '../../../storage/sections';
import { getTest, type StoredTest } from '../../runs';
import { BY_NUMBER, type Ordering } from '../../runs/rules';
import type { CaseTable, Records } from '../rules/case-table';
import {
  NO_STATE,
  type BreakageEntry,
  type ModuleState,
  type VariantHistory,
  type VariantReview,
  type VariantState,
} from '../rules/module-state';

/** A module's state without its variants' histories. */
type Reviews = Omit<ModuleState, 'variants'> & { variants: Review[] };
type Review = Omit<VariantState, keyof VariantHistory | 'knownSince'> & { knownSince: KnownSince | IssuesByBuild };

/** The fields whose stored name is not their name in the code. */
const STORED_NAMES: Record<string, string> = {
  checkpoint: 'seal',
  knownSince: 'anchors',
  notificationId: 'notice',
  toldFault: 'faultNotice',
  staleAtMs: 'staleAt',
  tellAtMs: 'tellAt',
};
const NAMES_IN_CODE = Object.fromEntries(Object.entries(STORED_NAMES).map(([name, stored]) => [stored, name]));

function renamed<Value extends object>(value: Value, names: Record<string, string>): Value {
  const copy: Record<string, unknown> = {};
  for (const name in value) copy[names[name] ?? name] = value[name];
  return copy as Value;
}

function renamedReviews({ variants, silence, uncounted }: Reviews, names: Record<string, string>): Reviews {
  const unconfirmedOf = ({ unconfirmed }: Review) => unconfirmed.map((told) => renamed(told, names));
  return {
    uncounted,
    silence: silence && renamed(silence, names),
    variants: variants.map((variant) => ({ ...renamed(variant, names), unconfirmed: unconfirmedOf(variant) })),
  };
}

type KnownSince = VariantReview['knownSince'];
/** An issue that names no module is known to every variant, so each build is stored once, with its issues' IDs. */
type IssuesByBuild = [KnownSince[string], string[]][];

function byBuild(knownSince: KnownSince): IssuesByBuild {
  return [...groupBy(Object.keys(knownSince), (id) => knownSince[id] ?? null)];
}

/** Format 1 has them by issue. */
function byIssue(stored: KnownSince | IssuesByBuild): KnownSince {
  if (!Array.isArray(stored)) return stored;
  const knownSince: KnownSince = {};
  for (const [build, ids] of stored) for (const id of ids) knownSince[id] = build;
  return knownSince;
}

function listBlock<Item extends object>(name: string): BlockDecoder<Item[]> {
  const decode = ([json]: Buffer[]) => parseSection<Item[]>(json!).map((item) => renamed(item, NAMES_IN_CODE));
  return { kind: 'Block', name, sections: [0], decode };
}

/** A section of their own, since a comparison needs only these, and the rest grows with the number of flaky cases. */
const STORED_HISTORIES = listBlock<Omit<VariantHistory, 'ordering'> & { ordering?: Ordering; numbered?: boolean }>(
  'variant-histories',
);
/** Format 1 knows two orderings, and says which in `numbered`. */
const HISTORIES: BlockDecoder<VariantHistory[]> = {
  ...STORED_HISTORIES,
  decode: (sections) =>
    STORED_HISTORIES.decode(sections).map(({ numbered, ordering, ...history }) => ({
      ...history,
      ordering: ordering ?? (numbered ? BY_NUMBER : { by: 'start' }),
    })),
};
const STATE: BlockDecoder<ModuleState> = {
  kind: 'Block',
  name: 'module-state',
  sections: [0, 1],
  decode(sections) {
    const histories = HISTORIES.decode(sections);
    const { variants, ...rest } = renamedReviews(parseSection<Reviews>(sections[1]!), NAMES_IN_CODE);
    return {
      ...rest,
      variants: variants.map((review, at) => ({
        ...histories[at]!,
        ...review,
        knownSince: byIssue(review.knownSince),
      })),
    };
  },
};
const PAGE = listBlock<BreakageEntry>('breakages');
const RECORDS: BlockDecoder<Records> = {
  kind: 'Block',
  name: 'case-records',
  sections: [0],
  decode: ([json]) => parseSection(json!),
};
const RECORD_INDEXES: BlockDecoder<Uint32Array> = {
  kind: 'Block',
  name: 'record-indexes',
  sections: [1],
  // A section can start at any byte, and a typed array only at a multiple of its width.
  decode: ([bytes]) => new Uint32Array(new Uint8Array(bytes!).buffer),
};

async function readBlock<Value extends object>(entities: EntityStore, decoder: BlockDecoder<Value>, id: string) {
  return (await readBlocks(entities, decoder, [id]))[0]!;
}

/** Before packing. Ingest reads the Test too, and 25 of them share a commit. */
const MAX_STATE_BYTES_IN_TEST = 256_000;

/** Answers with the part of the Test that holds the state, or points to it. */
export async function addState(
  blocks: BlockWriter,
  { variants, ...rest }: ModuleState,
): Promise<Pick<StoredTest, 'state' | 'packedState'>> {
  const histories = variants.map(({ variant, ordering, builds, checkpoint }) =>
    renamed({ variant, ordering, builds, checkpoint }, STORED_NAMES),
  );
  const reviews = variants.map(({ variant, ordering, builds, checkpoint, ...review }) => ({
    ...review,
    knownSince: byBuild(review.knownSince),
  }));
  const sections = [jsonSection(histories), jsonSection(renamedReviews({ ...rest, variants: reviews }, STORED_NAMES))];
  return sections[0]!.length + sections[1]!.length > MAX_STATE_BYTES_IN_TEST
    ? { state: blocks.add('Block', sections), packedState: undefined }
    : { state: blockIdOf(sections), packedState: await packSections(sections) };
}

function readStateBlock<Value extends object>(entities: EntityStore, decoder: BlockDecoder<Value>, test: StoredTest) {
  const { state, packedState } = test;
  return packedState ? decodeBlock(entities, decoder, state!, packedState) : readBlock(entities, decoder, state!);
}

export async function readHistories(entities: EntityStore, test: StoredTest | undefined): Promise<VariantHistory[]> {
  return test?.state ? readStateBlock(entities, HISTORIES, test) : [];
}

export async function readState(entities: EntityStore, test: StoredTest | undefined): Promise<ModuleState> {
  return test?.state ? readStateBlock(entities, STATE, test) : NO_STATE;
}

export function addTable(blocks: BlockWriter, { cases, ...records }: CaseTable): string {
  return blocks.add('Block', [jsonSection(records), Buffer.from(cases.buffer, cases.byteOffset, cases.byteLength)]);
}

/** A table without its cases, which is all that a page of breakages needs. */
export function readRecords(entities: EntityStore, tableId: string): Promise<Records> {
  return readBlock(entities, RECORDS, tableId);
}

export async function readTable(entities: EntityStore, id: string): Promise<CaseTable> {
  const [records, cases] = await Promise.all([readRecords(entities, id), readBlock(entities, RECORD_INDEXES, id)]);
  return { ...records, cases };
}

export function addPage(blocks: BlockWriter, entries: readonly BreakageEntry[]): string {
  return blocks.add('Block', [jsonSection(entries.map((entry) => renamed(entry, STORED_NAMES)))]);
}

export function readPage(entities: EntityStore, id: string): Promise<BreakageEntry[]> {
  return readBlock(entities, PAGE, id);
}

export function readPages(entities: EntityStore, ids: readonly string[]): Promise<BreakageEntry[][]> {
  return readBlocks(entities, PAGE, ids);
}

export async function requireState(entities: EntityStore, module: string): Promise<ModuleState> {
  const test = await getTest(entities, module);
  if (!test || test.isEmpty) throw new NotFound('module', module);
  return readState(entities, test);
}
