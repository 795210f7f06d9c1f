import { codeOfCase } from '../../../model/case-code';
import type { FoldedCase, Verdict } from '../../../model/cases';
import type { BlockWriter } from '../../../storage/blocks';
import { CaseDigest } from '../rules/case-digest';
import { CODES_PER_BLOCK, DetailsEncoder, type CaseColumns } from './columns';
import { NamesWriter } from './names';

/** Showing one failure unpacks a block of details, which at this size takes a few milliseconds. */
const DETAILS_TEXT_LENGTH = 1024 * 1024;
const DETAILS_CASES = 128 * 1024;

export interface PackedCases {
  columns: CaseColumns;
  verdicts: Record<Verdict, number>;
  /** Of the content, for the run's ID. */
  digest: string;
}

/** `cases` are sorted by name, each name once. Holds no more than a block of each column. */
export async function packCases(cases: Iterable<FoldedCase>, blocks: BlockWriter): Promise<PackedCases> {
  const verdicts = { passed: 0, failed: 0, flaky: 0, skipped: 0 };
  const columns: CaseColumns = { count: 0, names: '', codes: [], details: [] };
  const digest = new CaseDigest();
  const names = new NamesWriter(blocks, digest);
  let codes: number[] = [];
  let details = new DetailsEncoder();

  const add = (sections: Buffer[]) => blocks.add('TestCaseRun', sections);
  function endCodes(): void {
    const bytes = Buffer.from(codes);
    digest.addCodes(bytes);
    columns.codes.push(add([bytes]));
    codes = [];
  }
  function endDetails(): void {
    const sections = details.sections();
    if (sections)
      columns.details.push({ id: add(sections), from: columns.count - details.count, count: details.count });
    details = new DetailsEncoder();
  }

  for (const folded of cases) {
    digest.addDetails(columns.count++, folded);
    verdicts[folded.verdict]++;
    names.addName(folded.name);
    details.add(folded);
    if (codes.push(codeOfCase(folded)) === CODES_PER_BLOCK) endCodes();
    const detailsEnd = details.textLength >= DETAILS_TEXT_LENGTH || details.count === DETAILS_CASES;
    if (detailsEnd) endDetails();
    if (names.isAtCut || detailsEnd) await blocks.drain();
  }
  if (codes.length > 0) endCodes();
  endDetails();
  columns.names = names.end();
  return { columns, verdicts, digest: digest.end() };
}
