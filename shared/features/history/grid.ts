import type { Grid } from '../../model/api/history';
import { hasWords } from '../../model/search';
import { cached, type EntityStore } from '../../storage/entity-store';
import { digestOf } from '../../storage/keys';
import type { Standing } from '../breakages';
import { Alignment, allCodes, type CaseColumns, codesAt } from '../cases';
import { getRuns, type StoredRun } from '../runs';
import { brokenByRuns, letterOfCode, RowOrder, troubledRows } from './rules';

interface Layout {
  alignment: Alignment;
  order: RowOrder;
}

/** Ordering the rows reads a byte for each cell, and scrolling wants them all to stay in the cache of blocks. */
const MAX_CELLS = 24_000_000;

/** Runs beyond the columns that are read for the breakages that last failed in them. */
const MAX_UNSHOWN_RUNS = 100;

function columnsThatFit(runs: readonly CaseColumns[], cells: number): number {
  let widest = 0;
  const firstPast = runs.findIndex(({ count }, at) => (widest = Math.max(widest, count)) * (at + 1) > cells);
  return firstPast < 0 ? runs.length : firstPast;
}

/**
 * Names that never repeat, as those with an object's address in them, give each run rows of its own. Such a grid is
 * nearly all blank, so its page ends once the rows are ten times the widest run's, within these bounds on their surplus.
 */
const ROWS_PER_CASE = 10;
const SURPLUS_ROWS = { least: 100_000, most: 500_000 };
const SURPLUS_CHARACTERS = 50_000_000;

/** Lines up as many of `runs`, from the first on, as that many grids can hold. */
export function alignFirst(entities: EntityStore, runs: readonly StoredRun[], grids = 1) {
  const columns = runs.map(({ cases }) => cases);
  const fitting = columns.slice(0, columnsThatFit(columns, grids * MAX_CELLS));
  const surplus = (ROWS_PER_CASE - 1) * Math.max(...fitting.map(({ count }) => count));
  const names = grids * Math.min(Math.max(surplus, SURPLUS_ROWS.least), SURPLUS_ROWS.most);
  return cached(
    entities,
    `aligned ${digestOf(
      grids,
      fitting.map((run) => run.names),
    )}`,
    ({ alignment }) => alignment.bytes + 1000,
    () => Alignment.ofFirst(entities, fitting, { names, characters: grids * SURPLUS_CHARACTERS }),
  );
}

/**
 * A window of rows. `runs` are the columns, and not empty. Each of `words`, in lower case, must occur in a name. With
 * `standing`, the failing rows are its breakages, also those whose last failure is in none of the columns.
 */
export async function readGrid(
  entities: EntityStore,
  runs: readonly StoredRun[],
  ofRuns: Alignment,
  { words, standing, offset, limit }: { words: readonly string[]; standing?: Standing; offset: number; limit: number },
): Promise<Pick<Grid, 'rowCount' | 'failingRowCount' | 'unsteadyRowCount' | 'rows'>> {
  const { alignment, order } = await layoutOf(entities, runs, ofRuns, words, standing);
  const rows = order.window(offset, limit);
  const places = rows.flatMap((row) =>
    runs.map(({ cases: run }) => ({ run, position: alignment.positionOf(run, row) })),
  );
  const [names, codes] = await Promise.all([alignment.namesAt(rows), codesAt(entities, places)]);
  const letters = codes.map(letterOfCode).join('');
  return {
    rowCount: order.rowCount,
    failingRowCount: order.failing.length,
    unsteadyRowCount: order.unsteady.length,
    rows: names.map((name, at) => ({ name, cells: letters.slice(at * runs.length, (at + 1) * runs.length) })),
  };
}

/** Kept, since each window of a scrolling view needs the same one. */
function layoutOf(
  entities: EntityStore,
  shown: readonly StoredRun[],
  ofShown: Alignment,
  words: readonly string[],
  standing?: Standing,
): Promise<Layout> {
  const key = `grid ${digestOf(
    words,
    standing?.id,
    shown.map(({ id, cases, retryOf, filtered, uploadIds }) => [
      id,
      cases.names,
      cases.codes,
      retryOf,
      filtered,
      uploadIds[0],
    ]),
  )}`;
  return cached(
    entities,
    key,
    ({ alignment, order }) => alignment.bytes + order.bytes + 1000,
    async () => {
      const all = [...shown, ...(await unshownFailures(entities, shown, standing))];
      const wider = all.length > shown.length ? await alignFirst(entities, all, 2) : undefined;
      const [alignment, runs] =
        wider && wider.runCount > shown.length ? [wider.alignment, all.slice(0, wider.runCount)] : [ofShown, shown];
      const codes = await allCodes(
        entities,
        runs.map((run) => run.cases),
      );
      const matches = words.length > 0 ? await alignment.markRows(hasWords(words)) : undefined;
      const columns = new Map(runs.map((run, at) => [run, alignment.spread(run.cases, codes[at]!)]));
      const troubled = troubledRows(alignment.rowCount, [...columns.values()], matches);
      const isFailing = standing
        ? await standing.areBroken(await alignment.namesAt([...troubled]))
        : brokenByRuns(troubled, columns);
      return { alignment, order: new RowOrder(alignment.rowCount, troubled, isFailing, matches) };
    },
  );
}

async function unshownFailures(entities: EntityStore, shown: readonly StoredRun[], standing?: Standing) {
  const ids = (standing?.runIds ?? []).filter((id) => !shown.some((run) => run.id === id)).slice(0, MAX_UNSHOWN_RUNS);
  const found = await getRuns(
    entities,
    ids.map((id) => ({ module: shown[0]!.module, id })),
  );
  return found.filter((run) => run !== undefined);
}
