// A build of CTS on three products is 30,000 runs, and nine in ten are an attempt that says what the one before did.
// So a plan run keeps copies of its runs in one block, with the last attempt of such a module in place of them all.
// The copies are only a cache: a run that none covers is read. A migration that changes runs must drop them.
import { inBatches } from '../../model/lists';
import { buildKey, buildNameOf, cellsAmong } from '../../model/run';
import { readBlocks, type BlockDecoder, type BlockWriter } from '../../storage/blocks';
import type { EntityStore } from '../../storage/entity-store';
import { jsonSection, parseSection } from '../../storage/sections';
import { byStart } from '../cases';
import { getRuns, type RunRef, type StoredRun } from '../runs';

/** A run, or the last of several that say the same, with the start of the first. */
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

/** `copies` are those of the run's module and variant. */
function withRun(copies: SteadyRun[], run: StoredRun): SteadyRun[] {
  const [other] = copies;
  if (copies.length === 1 && isPlain(run) && saySame(other!, run)) {
    const { id, reportedStart, lastStart } = other!;
    const last = byStart(run, { id, reportedStart, startedAt: lastStart }) >= 0 ? run : other!;
    const [startedAt, covers] = [Math.min(run.startedAt, other!.startedAt), [...new Set([...other!.covers, run.id])]];
    return [{ ...last, startedAt, lastStart: Math.max(run.startedAt, lastStart), covers }];
  }
  const exact = copies.filter(({ id, covers }) => covers.length === 1 && id !== run.id);
  return isPlain(run) ? [...exact, { ...run, lastStart: run.startedAt, covers: [run.id] }] : exact;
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
  const copies = cellsAmong([...known, ...runs]).flatMap((cell) =>
    cell.filter((run) => !isCopy(run)).reduce(withRun, cell.filter(isCopy)),
  );
  return copies.length === 0 ? undefined : blocks.add('Block', [jsonSection(pack(copies))]);
}

function isCopy(run: StoredRun): run is SteadyRun {
  return 'covers' in run;
}

async function readRuns(entities: EntityStore, refs: RunRef[]): Promise<StoredRun[]> {
  const runs: StoredRun[] = [];
  for (const batch of inBatches(refs, RUNS_PER_READ)) {
    for (const run of await getRuns(entities, batch)) if (run) runs.push(run);
  }
  return runs;
}

/**
 * The runs that `refs` name, from the copies in the blocks `ids` where those have them. A copy of several stands for
 * them only if its module and variant has no other. The answer is shared, and must not be changed.
 */
export async function readWithSteadyRuns(
  entities: EntityStore,
  refs: readonly RunRef[],
  ids: readonly string[],
): Promise<StoredRun[]> {
  const unread = new Map<string, Set<string>>();
  for (const { module, id } of refs) if (!unread.get(module)?.add(id)) unread.set(module, new Set([id]));
  const runs: StoredRun[] = [];
  for (const id of ids) {
    await entities.pace();
    for (const copy of (await readBlocks(entities, STEADY_RUNS, [id]))[0]!) {
      const ofModule = unread.get(copy.module);
      if (!ofModule || !copy.covers.every((covered) => ofModule.has(covered))) continue;
      for (const covered of copy.covers) ofModule.delete(covered);
      runs.push(copy);
    }
  }
  const uncovered = [...unread].flatMap(([module, left]) => Array.from(left, (id) => ({ module, id })));
  const all = runs.concat(await readRuns(entities, uncovered));
  // Where a module has other runs too, the order of them all matters.
  const mixed = cellsAmong(all).flatMap((cell) => (cell.length > 1 ? cell.filter(isCopy) : []));
  const unfit = new Set<StoredRun>(mixed.filter(({ covers }) => covers.length > 1));
  if (unfit.size === 0) return all;
  const covered = mixed.flatMap((copy) =>
    unfit.has(copy) ? copy.covers.map((id) => ({ module: copy.module, id })) : [],
  );
  return all.filter((run) => !unfit.has(run)).concat(await readRuns(entities, covered));
}
