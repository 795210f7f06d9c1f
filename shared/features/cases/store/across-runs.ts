// Reads that take a little from each of many runs, in a lookup or two for all of them.
import { inBatches } from '../../../model/lists';
import { readBlocks } from '../../../storage/blocks';
import type { EntityStore } from '../../../storage/entity-store';
import { CODES, CODES_PER_BLOCK, MESSAGES, type CaseColumns } from './columns';
import { NAME_INDEX } from './names';
import { RunCases } from './run-cases';

/** A case of a run; without a position, one that the run lacks. */
export interface CasePlace {
  run: CaseColumns;
  position: number | undefined;
}

/** A block of details is up to a megabyte, and one of codes a quarter of that. */
const DETAILS_PER_READ = 32;
const CODES_PER_READ = 128;
/** The indexes of the names of this many cases are a few megabytes. */
const INDEXED_CASES_PER_READ = 20_000_000;

async function readEach<Value extends object, Answer>(
  ids: readonly (string | undefined)[],
  batchSize: number,
  read: (ids: string[]) => Promise<Value[]>,
  answerOf: (value: Value, at: number) => Answer,
): Promise<(Answer | undefined)[]> {
  const answers = new Array<Answer | undefined>(ids.length).fill(undefined);
  const distinct = [...new Set(ids)].filter((id) => id !== undefined);
  while (distinct.length > 0) {
    const batch = distinct.splice(0, batchSize);
    const values = new Map((await read(batch)).map((value, at) => [batch[at], value]));
    for (const [at, id] of ids.entries()) if (values.has(id)) answers[at] = answerOf(values.get(id)!, at);
  }
  return answers;
}

/** 0 for a case that its run lacks. */
export async function codesAt(entities: EntityStore, places: readonly CasePlace[]): Promise<number[]> {
  const codes = await readEach(
    places.map(({ run, position = -1 }) => run.codes[Math.floor(position / CODES_PER_BLOCK)]),
    CODES_PER_READ,
    (ids) => readBlocks(entities, CODES, ids),
    (block, at) => block[places[at]!.position! % CODES_PER_BLOCK],
  );
  return codes.map((code) => code ?? 0);
}

export function messagesAt(entities: EntityStore, places: readonly CasePlace[]): Promise<(string | undefined)[]> {
  const blocks = places.map(({ run, position = -1 }) =>
    run.details.find(({ from, count }) => position >= from && position < from + count),
  );
  return readEach(
    blocks.map((block) => block?.id),
    DETAILS_PER_READ,
    (ids) => readBlocks(entities, MESSAGES, ids),
    (notes, at) => notes.at(places[at]!.position! - blocks[at]!.from)?.message,
  );
}

/** Where each run has a case. Runs with the same names are searched once. */
export async function placesOfCase(
  entities: EntityStore,
  runs: readonly CaseColumns[],
  name: string,
): Promise<CasePlace[]> {
  const distinct = new Map(runs.map((run) => [run.names, run]));
  const positions = new Map<string, number | undefined>();
  for (const batch of inBatches([...distinct.values()], INDEXED_CASES_PER_READ, ({ count }) => count)) {
    await readBlocks(
      entities,
      NAME_INDEX,
      batch.map(({ names }) => names),
    );
    for (const run of batch) positions.set(run.names, await new RunCases(entities, run).positionOf(name));
  }
  return runs.map((run) => ({ run, position: positions.get(run.names) }));
}

/** All the codes of each run. */
export async function allCodes(entities: EntityStore, runs: readonly CaseColumns[]): Promise<Uint8Array[]> {
  const blocks = await readBlocks(
    entities,
    CODES,
    runs.flatMap(({ codes }) => codes),
  );
  return runs.map(({ codes }) =>
    codes.length === 1 ? blocks.shift()! : Buffer.concat(blocks.splice(0, codes.length)),
  );
}
