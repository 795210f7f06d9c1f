// The records of all the cases of a variant. Nearly all cases have one of a few records, so each distinct record is
// held and advanced once, and a case is only an index.
import { blameIn } from '../../../model/error-identifiers';
import type { Run } from '../../../model/run';
import { asLabFault, decodeEvidence, isFailure, isOwnFailure, runIndexOf } from '../../cases/rules';
import type { BuildPlace } from '../../runs/rules';
import { advanceRecord, buildsOfRecord, type CaseRecord } from './case-record';

export interface TableBuild extends BuildPlace, Pick<Run, 'systemBuild' | 'testBuild'> {}

export interface Records {
  /** The first is null, for cases that are retired or not yet seen. */
  records: (CaseRecord | null)[];
  /** How many cases have each record. */
  counts: number[];
  /** The builds that records name, and the newest, by ordinal. */
  builds: Record<number, TableBuild>;
  /** The ordinal of the newest build, from 1. */
  newest: number;
}

export interface CaseTable extends Records {
  /** For each case, in order of name, its index in `records`. */
  cases: Uint32Array;
}

export const EMPTY_TABLE: CaseTable = { records: [null], counts: [0], builds: {}, newest: 0, cases: new Uint32Array() };

export interface BuildResults {
  build: TableBuild;
  runIds: readonly string[];
  isWhole: boolean;
  /** In the order of the table's cases. See `build-evidence.ts`. */
  evidence: Uint32Array;
}

export function advanceTable(table: CaseTable, { build, runIds, isWhole, evidence }: BuildResults): CaseTable {
  const newest = table.newest + 1;
  const records: Records['records'] = [null];
  const indexOfRecord = new Map([[JSON.stringify(null), 0]]);
  const indexOfStep = new Map<number, number>();

  function follow(before: number, shown: number): number {
    const step = shown * table.records.length + before;
    if (indexOfStep.has(step)) return indexOfStep.get(step)!;
    const record =
      advanceRecord(table.records[before] ?? undefined, decodeEvidence(shown, runIds, isWhole), newest) ?? null;
    const text = JSON.stringify(record);
    if (!indexOfRecord.has(text)) indexOfRecord.set(text, records.push(record) - 1);
    indexOfStep.set(step, indexOfRecord.get(text)!);
    return indexOfRecord.get(text)!;
  }

  const cases = new Uint32Array(evidence.length);
  for (let at = 0; at < cases.length; at++) {
    const isLikeLast = at > 0 && table.cases[at] === table.cases[at - 1] && evidence[at] === evidence[at - 1];
    cases[at] = isLikeLast ? cases[at - 1]! : follow(table.cases[at]!, evidence[at]!);
  }
  const counts = records.map(() => 0);
  for (let at = 0; at < cases.length; at++) counts[cases[at]!]!++;

  const builds = { [newest]: build };
  for (const ordinal of new Set(records.flatMap((record) => (record ? buildsOfRecord(record) : [])))) {
    if (ordinal !== undefined) builds[ordinal] ??= table.builds[ordinal]!;
  }
  return { records, counts, builds, newest, cases };
}

/** A module that breaks off can take a few cases with it for a real reason. More than this is the lab's doing. */
const MAX_NEW_FAILURES_IN_UNFINISHED_BUILD = 10;

/** Puts a flood of new failures in incomplete runs down to the lab, in place. If they recur, they count. */
export function excuseFlood(table: CaseTable, evidence: Uint32Array, runs: readonly Pick<Run, 'incomplete'>[]): void {
  const mayBeLab = runs.map(({ incomplete }) => incomplete && blameIn(incomplete) !== 'product');
  const isNew = (at: number) =>
    isOwnFailure(evidence[at]!) && mayBeLab[runIndexOf(evidence[at]!)] && !table.records[table.cases[at]!]?.streak;
  const flood = positionsWhere(evidence.length, isNew);
  if (flood.length > MAX_NEW_FAILURES_IN_UNFINISHED_BUILD)
    for (const at of flood) evidence[at] = asLabFault(evidence[at]!);
}

/** How many cases a build failed through the lab's fault, and in which run the last of these. */
export function countFaults(evidence: Uint32Array): { faultCount: number; faultRun: number } {
  const totals = { faultCount: 0, faultRun: 0 };
  for (let at = 0; at < evidence.length; at++) {
    const shown = evidence[at]!;
    if (!isFailure(shown) || isOwnFailure(shown)) continue;
    totals.faultCount++;
    totals.faultRun = Math.max(totals.faultRun, runIndexOf(shown));
  }
  return totals;
}

export function positionsWhere(length: number, holds: (position: number) => unknown): number[] {
  const positions: number[] = [];
  for (let at = 0; at < length; at++) if (holds(at)) positions.push(at);
  return positions;
}

/** The positions of the cases whose record passes `test`, which is asked once a record. */
export function casesWhere(
  { records, cases }: CaseTable,
  test: (record: CaseRecord, index: number) => unknown,
): number[] {
  const passes = Uint8Array.from(records, (record, index) => (record && test(record, index) ? 1 : 0));
  return passes.includes(1) ? positionsWhere(cases.length, (at) => passes[cases[at]!]) : [];
}

export function countWhere({ records, counts }: Records, test: (record: CaseRecord) => unknown): number {
  return records.reduce((sum, record, index) => (record && test(record) ? sum + counts[index]! : sum), 0);
}
