import { GRID_CELLS } from '../../model/api/history';
import { codeOfCase, resultOfCode, verdictOfCode } from '../../model/case-code';
import { firstIndexWhere } from '../../model/lists';
import type { Run } from '../../model/run';
import { isBrokenAfter } from '../breakages/rules';
import { addRun, decodeEvidence, isWholeBuild } from '../cases/rules';
import { groupByBuild } from '../runs/rules';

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

/** The rows that failed or were flaky in any column. `matches` has 1 for each row to show. */
export function troubledRows(rowCount: number, columns: readonly Uint8Array[], matches?: Uint8Array): Int32Array {
  const marks = new Uint8Array(rowCount);
  for (const codes of columns) markTrouble(codes, marks);
  return markedRows(marks).filter((row) => !matches || matches[row]);
}

/** Only postsubmit runs make a case's standing. A grid that has none goes by the others. */
function countedAmong<R extends Run>(runs: readonly R[]): R[] {
  const postsubmits = runs.filter(({ type }) => type === 'postsubmit');
  return postsubmits.length > 0 ? postsubmits : [...runs];
}

/** Newest build first. `runs` are newest first, and one that is not counted has no build, so it keeps its place. */
export function inOrderOfBuilds<R extends Run>(runs: readonly R[]): R[] {
  const counted = new Set(countedAmong(runs));
  const oldestFirst = groupByBuild([...counted]).flatMap((build) => build.runs);
  return runs.map((run) => (counted.has(run) ? oldestFirst.pop()! : run));
}

/** Which of `rows` would be breakages if there were no runs but these. Each column has a code for every row. */
export function brokenByRuns(rows: Int32Array, columns: ReadonlyMap<Run, Uint8Array>): boolean[] {
  const builds = groupByBuild(countedAmong([...columns.keys()])).map(({ runs }) => {
    const evidence = new Uint32Array(rows.length);
    runs.forEach((run, index) => {
      const column = columns.get(run)!;
      const places = rows.map((_, at) => at).filter((at) => column[rows[at]!] !== 0);
      addRun(evidence, { runs, index, places, codes: Uint8Array.from(places, (at) => column[rows[at]!]!) });
    });
    return { evidence, isWhole: isWholeBuild(runs) };
  });
  return Array.from(rows, (_, at) =>
    isBrokenAfter(builds.length, (build) => decodeEvidence(builds[build]!.evidence[at]!, [], builds[build]!.isWhole)),
  );
}

/** The order of a grid's rows: failing, then unsteady, then the rest, each by name. The rest are not listed. */
export class RowOrder {
  readonly rowCount: number;
  readonly failing: Int32Array;
  readonly unsteady: Int32Array;
  private readonly otherMatches?: Int32Array;

  /** `isFailing` has an entry for each of `troubled`, which is from `troubledRows`. */
  constructor(
    allRowCount: number,
    private readonly troubled: Int32Array,
    isFailing: readonly boolean[],
    matches?: Uint8Array,
  ) {
    this.failing = troubled.filter((_, at) => isFailing[at]);
    this.unsteady = troubled.filter((_, at) => !isFailing[at]);
    const others = matches?.slice();
    if (others) for (const row of troubled) others[row] = 0;
    this.otherMatches = others && markedRows(others);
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
