// A build of CTS on three products is 30,000 runs, and nine in ten are an attempt that says what the one before did.
// So a plan run keeps a copy of the last attempt of each such module, and a comparison reads that in place of them all.
// The copies are only a cache: a run that none covers is read. A migration that changes runs must drop them.
import { groupBy, inBatches } from '../../model/lists';
import { buildKey, buildNameOf, variantKey } from '../../model/run';
import { readBlocks, type BlockDecoder, type BlockWriter } from '../../storage/blocks';
import type { EntityStore } from '../../storage/entity-store';
import { jsonSection, parseSection } from '../../storage/sections';
import { byStart } from '../cases';
import { getRuns, type RunRef, type StoredRun } from '../runs';

/** The last of several runs that say the same, with the start of the first. */
interface SteadyRun extends StoredRun {
  /** The IDs of them all. */
  covers: string[];
  lastStart: number;
}

/** Fewer runs are read as quickly as their copies. */
const MIN_RUNS = 10;
const RUNS_PER_READ = 500;

/** The fields that all the runs have alike are stored once. */
interface Packed {
  common: Partial<SteadyRun>;
  rows: Partial<SteadyRun>[];
}

const STEADY_RUNS: BlockDecoder<SteadyRun[]> = {
  kind: 'Block',
  name: 'steady-runs',
  sections: [0],
  decode([json]) {
    const { common, rows } = parseSection<Packed>(json!);
    // Copying an object is many times as quick as adding its fields one by one.
    const blank = JSON.parse(JSON.stringify({ ...common, ...commonBlanks(rows) })) as SteadyRun;
    return rows.map((row) => Object.assign({ ...blank }, row));
  },
};

/** A null for each field that every row has, and so overwrites. */
function commonBlanks(rows: object[]): object {
  const fields = Object.keys(rows[0] ?? {}).filter((field) => rows.every((row) => field in row));
  return Object.fromEntries(fields.map((field) => [field, null]));
}

function pack(runs: SteadyRun[]): Packed {
  const common: Record<string, unknown> = {};
  for (const [field, value] of Object.entries(runs[0]!) as [keyof SteadyRun, unknown][]) {
    const text = JSON.stringify(value);
    if (runs.every((run) => run[field] === value || JSON.stringify(run[field]) === text)) common[field] = value;
  }
  const rows = runs.map((run) => {
    const row: Record<string, unknown> = {};
    for (const field in run) if (!(field in common)) row[field] = run[field as keyof SteadyRun];
    return row;
  });
  return { common, rows };
}

const cellOf = (run: StoredRun) => variantKey(run) + run.module;

/** Of any other run, more than its cases bears on a comparison. */
function isPlain(run: StoredRun): boolean {
  const { incomplete, filtered, receivedAt, profilingPointCount } = run;
  return !incomplete && !filtered && !receivedAt && profilingPointCount === 0 && buildNameOf(run) !== '';
}

function saySame(left: StoredRun, right: StoredRun): boolean {
  const allPass = ({ cases, passCount, flakyCount }: StoredRun) => passCount === cases.count && flakyCount === 0;
  const haveSameCodes = left.cases.codes.join() === right.cases.codes.join() || (allPass(left) && allPass(right));
  const testSame = left.type === right.type && buildKey(left) === buildKey(right);
  return left.cases.names === right.cases.names && haveSameCodes && testSame;
}

/** Adds newly ingested runs to the block of that ID, and answers with the new ID. It reads no run. */
export async function withSteadyRuns(
  entities: EntityStore,
  blocks: BlockWriter,
  id: string | undefined,
  runs: readonly StoredRun[],
): Promise<string | undefined> {
  if (runs.length < (id ? 1 : MIN_RUNS)) return id;
  const [known = []] = await readBlocks(entities, STEADY_RUNS, id ? [id] : []);
  const cells = new Map(known.map((run) => [cellOf(run), run]));
  for (const run of runs) {
    const cell = cellOf(run);
    const other = cells.get(cell);
    if (!isPlain(run)) cells.delete(cell);
    else if (!other || !saySame(other, run)) cells.set(cell, { ...run, covers: [run.id], lastStart: run.startedAt });
    else {
      const last =
        byStart(run, { id: other.id, startedAt: other.lastStart, reportedStart: other.reportedStart }) >= 0
          ? run
          : other;
      const lastStart = Math.max(run.startedAt, other.lastStart);
      const [startedAt, covers] = [Math.min(run.startedAt, other.startedAt), [...new Set([...other.covers, run.id])]];
      cells.set(cell, { ...last, startedAt, lastStart, covers });
    }
  }
  return cells.size === 0 ? undefined : blocks.add('Block', [jsonSection(pack([...cells.values()]))]);
}

async function readRuns(entities: EntityStore, refs: RunRef[]): Promise<StoredRun[]> {
  const runs: StoredRun[] = [];
  for (const batch of inBatches(refs, RUNS_PER_READ)) {
    for (const run of await getRuns(entities, batch)) if (run) runs.push(run);
  }
  return runs;
}

/**
 * The runs that `refs` name, except that a copy from the blocks `ids` stands for all the runs of its module and
 * variant, where it covers just those. The answer is shared, and must not be changed.
 */
export async function readWithSteadyRuns(
  entities: EntityStore,
  refs: readonly RunRef[],
  ids: readonly string[],
): Promise<StoredRun[]> {
  const unread = new Map<string, Set<string>>();
  for (const [module, group] of groupBy(refs, (ref) => ref.module))
    unread.set(module, new Set(group.map(({ id }) => id)));
  const copies: SteadyRun[] = [];
  for (const copy of (await readBlocks(entities, STEADY_RUNS, ids)).flat()) {
    const ofModule = unread.get(copy.module);
    if (!ofModule || !copy.covers.every((id) => ofModule.has(id))) continue;
    for (const id of copy.covers) ofModule.delete(id);
    copies.push(copy);
  }
  const uncovered = [...unread].flatMap(([module, left]) => Array.from(left, (id) => ({ module, id })));
  const cells = [...groupBy<StoredRun, string>([...copies, ...(await readRuns(entities, uncovered))], cellOf).values()];
  // Where a cell has other runs too, the order of them all matters.
  const mixed = cells.filter((cell) => cell.length > 1).flat() as (StoredRun & Partial<SteadyRun>)[];
  const covered = mixed.flatMap(({ module, covers = [] }) => covers.map((id) => ({ module, id })));
  return [
    ...cells.flatMap((cell) => (cell.length === 1 ? cell : [])),
    ...mixed.filter(({ covers }) => !covers),
    ...(await readRuns(entities, covered)),
  ];
}
