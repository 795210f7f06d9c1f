import type { Grid } from '../../model/api/history';
import { hasWords } from '../../model/search';
import { cached, type EntityStore } from '../../storage/entity-store';
import { digestOf } from '../../storage/keys';
import { Alignment, allCodes, type CaseColumns, codesAt } from '../cases';
import { letterOfCode, RowOrder } from './rules';

interface Layout {
  alignment: Alignment;
  order: RowOrder;
}

/** Ordering the rows reads a byte for each cell, and scrolling wants them all to stay in the cache of blocks. */
const MAX_CELLS = 24_000_000;

/** How many of `runs`, from the first on, one grid can hold. */
export function columnsThatFit(runs: readonly CaseColumns[]): number {
  let widest = 0;
  const firstPast = runs.findIndex(({ count }, at) => (widest = Math.max(widest, count)) * (at + 1) > MAX_CELLS);
  return firstPast < 0 ? runs.length : firstPast;
}

/** A window of rows. `runs` are newest first, and not empty. Each of `words`, in lower case, must occur in a name. */
export async function readGrid(
  entities: EntityStore,
  runs: readonly CaseColumns[],
  { words, offset, limit }: { words: readonly string[]; offset: number; limit: number },
): Promise<Pick<Grid, 'rowCount' | 'failingRowCount' | 'unsteadyRowCount' | 'rows'>> {
  const { alignment, order } = await layoutOf(entities, runs, words);
  const rows = order.window(offset, limit);
  const places = rows.flatMap((row) => runs.map((run) => ({ run, position: alignment.positionOf(run, row) })));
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
async function layoutOf(
  entities: EntityStore,
  runs: readonly CaseColumns[],
  words: readonly string[],
): Promise<Layout> {
  const key = `grid ${digestOf(words, ...runs.map(({ names, codes }) => [names, codes]))}`;
  return cached(
    entities,
    key,
    ({ alignment, order }) => alignment.bytes + order.bytes + 1000,
    async () => {
      const [alignment, codes] = await Promise.all([Alignment.of(entities, runs), allCodes(entities, runs)]);
      const matches = words.length > 0 ? await alignment.markRows(hasWords(words)) : undefined;
      const columns = runs.map((run, at) => alignment.spread(run, codes[at]!));
      const order = new RowOrder(alignment.rowCount, columns, matches);
      return { alignment, order };
    },
  );
}
