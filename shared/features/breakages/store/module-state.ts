// The blocks of a module's state: the state itself, its tables of cases, and its pages of breakages.
import { NotFound } from '../../../model/errors';
import { readBlocks, type BlockDecoder, type BlockWriter } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { jsonSection, parseSection } from '../../../storage/sections';
import { getTest, type StoredTest } from '../../runs';
import type { CaseTable, Records } from '../rules/case-table';
import { NO_STATE, type BreakageEntry, type ModuleState, type VariantHistory } from '../rules/module-state';

function jsonBlock<Value extends object>(name: string): BlockDecoder<Value> {
  return { kind: 'Block', name, sections: [0], decode: ([json]) => parseSection(json!) };
}

/** A section of their own, since a comparison needs only these, and the rest grows with the number of flaky cases. */
const HISTORIES = jsonBlock<VariantHistory[]>('variant-histories');
const STATE: BlockDecoder<ModuleState> = {
  kind: 'Block',
  name: 'module-state',
  sections: [0, 1],
  decode([first, second]) {
    const histories = parseSection<VariantHistory[]>(first!);
    const { variants, ...rest } = parseSection<ModuleState>(second!);
    return { ...rest, variants: variants.map((review, at) => ({ ...histories[at], ...review })) };
  },
};
const PAGE = jsonBlock<BreakageEntry[]>('breakages');
const RECORDS = jsonBlock<Records>('case-records');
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

export function addState(blocks: BlockWriter, { variants, ...rest }: ModuleState): string {
  const histories = variants.map(({ variant, numbered, builds, seal }) => ({ variant, numbered, builds, seal }));
  const reviews = variants.map(({ variant, numbered, builds, seal, ...review }) => review);
  return blocks.add('Block', [jsonSection(histories), jsonSection({ ...rest, variants: reviews })]);
}

export async function readHistories(entities: EntityStore, test: StoredTest | undefined): Promise<VariantHistory[]> {
  return test?.state ? readBlock(entities, HISTORIES, test.state) : [];
}

export async function readState(entities: EntityStore, test: StoredTest | undefined): Promise<ModuleState> {
  return test?.state ? readBlock(entities, STATE, test.state) : NO_STATE;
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
  return blocks.add('Block', [jsonSection(entries)]);
}

export function readPage(entities: EntityStore, id: string): Promise<BreakageEntry[]> {
  return readBlock(entities, PAGE, id);
}

export async function requireState(entities: EntityStore, module: string): Promise<ModuleState> {
  const test = await getTest(entities, module);
  if (!test || test.isEmpty) throw new NotFound('module', module);
  return readState(entities, test);
}
