import { codeOfCase } from '../../../model/case-code';
import type { CaseResult, FoldedCase, Verdict } from '../../../model/cases';
import type { BlockWriter, PackedBlock } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { CaseDigest, NamesDigest } from '../rules/case-digest';
import { CaseSorter } from '../sorting';
import { CODES_PER_BLOCK, DetailsEncoder, type CaseColumns } from './columns';
import { NamesWriter } from './names';

/** Showing one failure unpacks a block of details, which at this size takes a few milliseconds. */
const DETAILS_TEXT_LENGTH = 1024 * 1024;
const DETAILS_CASES = 128 * 1024;
/** What a cached list of names takes beside its bytes, most of it in the shared buffer that a small block keeps alive. */
const LIST_OVERHEAD_BYTES = 8192;
/** A long list takes tens of megabytes, so only the last one is remembered. A suite has one such module, dEQP. */
const LONG_LIST = 'sorted-names';

export interface PackedCases {
  columns: CaseColumns;
  verdicts: Record<Verdict, number>;
  /** Of the content, for the run's ID. */
  digest: string;
}

type Unnamed = Omit<FoldedCase, 'name'>;

interface PackedNames {
  id: string;
  digest: string;
}

/** What came of sorting and packing one list of names. */
interface KnownNames extends PackedNames {
  /** Their digest in the order of the file. */
  arrived: string;
  order: Uint32Array;
  blocks: PackedBlock[];
}

/** For `packResults`. */
export function newSorter({ cache }: EntityStore): CaseSorter {
  return new CaseSorter((digest) => {
    if ((cache.get(LONG_LIST) as Partial<KnownNames> | undefined)?.arrived?.startsWith(digest)) return true;
    // The list that is arriving needs the room.
    cache.set(LONG_LIST, {}, { size: 1 });
    return false;
  });
}

/**
 * A suite lists a module's cases in the same order on each ABI and in each run, so this process mostly knows their names.
 * It remembers their blocks whole, and the writer still checks that each is stored.
 */
export async function packResults(
  { cache }: EntityStore,
  sorter: CaseSorter,
  blocks: BlockWriter,
  onDropped?: (result: CaseResult) => void,
): Promise<PackedCases> {
  const digest = sorter.digestOfNames();
  const key = sorter.isLong ? LONG_LIST : `sorted-names${digest}`;
  const known = cache.get(key) as KnownNames | undefined;
  if (digest && known?.arrived === digest && sorter.isUnsorted) {
    for (const block of known.blocks) blocks.addAgain(block);
    const outcomes = new OutcomesWriter(blocks);
    const cases = sorter.foldedIn(known.order);
    while (addUntilBlockEnds(cases, outcomes)) await blocks.drain();
    return outcomes.end(known);
  }
  const packing: Promise<PackedBlock>[] = [];
  const { names, ...packed } = await packCases(sorter.folded(onDropped), blocks, digest ? packing : undefined);
  const { order } = sorter;
  if (digest && order) {
    const kept: KnownNames = { ...names, arrived: digest, order, blocks: await Promise.all(packing) };
    const bytes = kept.blocks.reduce((sum, block) => sum + block.packed.length, order.byteLength);
    // Counted twice, since names that never come again would otherwise fill a worker's whole cache.
    cache.set(key, kept, { size: 2 * bytes + LIST_OVERHEAD_BYTES });
  }
  return packed;
}

/** `cases` are sorted by name, each name once. Holds no more than a block of each column, and any `nameBlocks`. */
export async function packCases(
  cases: Iterable<FoldedCase>,
  blocks: BlockWriter,
  nameBlocks?: Promise<PackedBlock>[],
): Promise<PackedCases & { names: PackedNames }> {
  const digest = new NamesDigest();
  const writer = new NamesWriter({ add: (kind, sections) => blocks.add(kind, sections, nameBlocks) }, digest);
  const outcomes = new OutcomesWriter(blocks);
  const rest = cases[Symbol.iterator]();
  while (addUntilBlockEnds(rest, outcomes, writer)) await blocks.drain();
  const names = { id: writer.end(), digest: digest.end() };
  return { ...outcomes.end(names), names };
}

/** Answers false at the end of the cases. Within an async function, V8 would compile this loop anew after each wait. */
function addUntilBlockEnds(
  cases: Iterator<Unnamed | FoldedCase>,
  outcomes: OutcomesWriter,
  names?: NamesWriter,
): boolean {
  for (let next; !(next = cases.next()).done;) {
    names?.addName((next.value as FoldedCase).name);
    if (outcomes.add(next.value) || names?.isAtCut) return true;
  }
  return false;
}

/** Writes every column but the names. */
class OutcomesWriter {
  private readonly verdicts = { passed: 0, failed: 0, flaky: 0, skipped: 0 };
  private readonly columns: CaseColumns = { count: 0, names: '', codes: [], details: [] };
  private readonly digest = new CaseDigest();
  private codes: number[] = [];
  private details = new DetailsEncoder();

  constructor(private readonly blocks: BlockWriter) {}

  /** Answers whether a block of details has ended, after which the blocks should drain. */
  add(folded: Unnamed): boolean {
    const { details } = this;
    this.digest.addDetails(this.columns.count++, folded);
    this.verdicts[folded.verdict]++;
    details.add(folded);
    if (this.codes.push(codeOfCase(folded)) === CODES_PER_BLOCK) this.endCodes();
    const detailsEnd = details.textLength >= DETAILS_TEXT_LENGTH || details.count === DETAILS_CASES;
    if (detailsEnd) this.endDetails();
    return detailsEnd;
  }

  end(names: PackedNames): PackedCases {
    const { columns, verdicts } = this;
    if (this.codes.length > 0) this.endCodes();
    this.endDetails();
    columns.names = names.id;
    return { columns, verdicts, digest: this.digest.end(names.digest) };
  }

  private endCodes(): void {
    const bytes = Buffer.from(this.codes);
    this.digest.addCodes(bytes);
    this.columns.codes.push(this.blocks.add('TestCaseRun', [bytes]));
    this.codes = [];
  }

  private endDetails(): void {
    const { columns, details } = this;
    const [sections, { count }] = [details.sections(), details];
    if (sections)
      columns.details.push({ id: this.blocks.add('TestCaseRun', sections), from: columns.count - count, count });
    this.details = new DetailsEncoder();
  }
}
