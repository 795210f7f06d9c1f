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

/** How many of `runs`, from the first on, one grid can hold. */
export function columnsThatFit(runs: readonly CaseColumns[]): number {
  let widest = 0;
  const firstPast = runs.findIndex(({ count }, at) => (widest = Math.max(widest, count)) * (at + 1) > MAX_CELLS);
  return firstPast < 0 ? runs.length : firstPast;
}

/**
 * A window of rows. `runs` are the columns, and not empty. Each of `words`, in lower case, must occur in a name. With
 * `standing`, the failing rows are its breakages, also those whose last failure is in none of the columns.
 */
export async function readGrid(
  entities: EntityStore,
  runs: readonly StoredRun[],
  { words, standing, offset, limit }: { words: readonly string[]; standing?: Standing; offset: number; limit: number },
): Promise<Pick<Grid, 'rowCount' | 'failingRowCount' | 'unsteadyRowCount' | 'rows'>> {
  const { alignment, order } = await layoutOf(entities, runs, words, standing);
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
      const runs = [...shown, ...(await unshownFailures(entities, shown, standing))];
      const cases = runs.map((run) => run.cases);
      const [alignment, codes] = await Promise.all([Alignment.of(entities, cases), allCodes(entities, cases)]);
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
  const runs = found.filter((run) => run !== undefined);
  return runs.slice(0, columnsThatFit(runs.map(({ cases }) => cases)));
}
