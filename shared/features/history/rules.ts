import { GRID_CELLS } from '../../model/api/history';
import { codeOfCase, resultOfCode, verdictOfCode } from '../../model/case-code';
import { firstIndexWhere } from '../../model/lists';

const CODES = Array.from({ length: 256 }, (_, code) => code);
/** Undefined for 0, which stands for a case that the run lacks. */
const VERDICTS = CODES.map((code) => (code === 0 ? undefined : verdictOfCode(code)));
const IS_TROUBLE = Uint8Array.from(VERDICTS, (verdict) => Number(verdict === 'failed' || verdict === 'flaky'));
const FOUR_PASSES = codeOfCase({ result: 'pass', verdict: 'passed' }) * 0x01010101;

const LETTERS = CODES.map((code) => {
  const cells = Object.entries(GRID_CELLS).filter(([, cell]) => cell?.verdict === VERDICTS[code]);
  return (cells.find(([, cell]) => cell?.result === resultOfCode(code)) ?? cells[0]!)[0];
});

export function letterOfCode(code: number): string {
  return LETTERS[code]!;
}

/** Sets `marks` to 1 at each row that failed or is flaky. Most cases pass, so it steps over passes four at a time. */
function markTrouble(codes: Uint8Array, marks: Uint8Array): void {
  const words = new DataView(codes.buffer, codes.byteOffset, codes.length);
  for (let row = 0; row < codes.length; row++) {
    while (row + 4 < codes.length && words.getUint32(row) === FOUR_PASSES) row += 4;
    if (IS_TROUBLE[codes[row]!]) marks[row] = 1;
  }
}

function markedRows(marks: Uint8Array): Int32Array {
  const rows: number[] = [];
  for (let row = marks.indexOf(1); row >= 0; row = marks.indexOf(1, row + 1)) rows.push(row);
  return Int32Array.from(rows);
}

/** The order of a grid's rows: failing, then unsteady, then the rest, each by name. The rest are not listed. */
export class RowOrder {
  readonly rowCount: number;
  readonly failing: Int32Array;
  readonly unsteady: Int32Array;
  private readonly troubled: Int32Array;
  private readonly otherMatches?: Int32Array;

  /** `columns` are newest first, with a code for each row. `matches` has 1 for each row to show. */
  constructor(allRowCount: number, columns: readonly Uint8Array[], matches?: Uint8Array) {
    const marks = new Uint8Array(allRowCount);
    for (const codes of columns) markTrouble(codes, marks);
    this.troubled = markedRows(marks).filter((row) => !matches || matches[row]);
    const isFailing = (row: number) => {
      const newest = columns.find((codes) => codes[row] !== 0 && VERDICTS[codes[row]!] !== 'skipped');
      return VERDICTS[newest![row]!] === 'failed';
    };
    this.failing = this.troubled.filter(isFailing);
    this.unsteady = this.troubled.filter((row) => !isFailing(row));
    this.otherMatches = matches && markedRows(matches).filter((row) => !marks[row]);
    this.rowCount = this.otherMatches ? this.troubled.length + this.otherMatches.length : allRowCount;
  }

  get bytes(): number {
    return 2 * this.troubled.byteLength + (this.otherMatches?.byteLength ?? 0);
  }

  window(offset: number, limit: number): number[] {
    const length = Math.max(Math.min(limit, this.rowCount - offset), 0);
    return Array.from({ length }, (_, at) => this.rowAt(offset + at));
  }

  private rowAt(place: number): number {
    const { failing, unsteady, troubled, otherMatches } = this;
    if (place < failing.length) return failing[place]!;
    if (place < troubled.length) return unsteady[place - failing.length]!;
    const rank = place - troubled.length;
    return otherMatches?.[rank] ?? rank + firstIndexWhere(troubled.length, (at) => troubled[at]! - at > rank);
  }
}
