import { useQueries } from '@tanstack/react-query';
import { useLayoutEffect } from 'react';
import { urlOf, type RequestOf } from '../../../shared/model/api/endpoint';
import { getGrid, GRID_CELLS, type Grid, type GridRow } from '../../../shared/model/api/history';
import { listVariants, type VariantSummary } from '../../../shared/model/api/tests';
import { LIMITS } from '../../../shared/model/limits';
import { namedByKey, variantKey } from '../../../shared/model/run';
import { useRunSearch } from '../../components/run-search-box';
import { call, rememberAnswer, useAll, useApi } from '../../lib/api';
import { useSettled } from '../../lib/clock';
import type { CsvValue } from '../../lib/csv';
import { formatBuild } from '../../lib/format';
import { navigate, useParam, withParams } from '../../lib/location';

/** Several screens, and under the limit of a page's bytes with the longest names. */
const ROWS_IN_BLOCK = 200;
/** A drag of the scroll bar passes over blocks faster than this, and so does not ask for them. */
const SETTLE_MS = 60;

export type GridRequest = RequestOf<typeof getGrid>;

/** The first block of the grid that the address asks for. */
export function useGrid(module: string) {
  const [[chosen], [cursor], [runs]] = [useParam('variant'), useParam('cursor'), useParam('runs')];
  const { filter, words, faults, values, isReady } = useRunSearch({ module });
  const params = { module };

  // This small answer decides which grid to ask for, and a large grid is too dear to ask for twice.
  const variants = useAll(listVariants, { params });
  const standings = variants.data ?? [];

  const variant = chosen || (Object.keys(filter).length === 0 ? worstVariant(standings) : undefined);
  // Only postsubmit runs move a module's state, so they are the default wherever there are some.
  const canChooseType =
    !filter.type && !filter.build && (variant ? namedByKey(standings, variant) : standings).length > 0;
  const type = canChooseType && runs !== 'all' ? 'postsubmit' : filter.type;
  const request: GridRequest = {
    params,
    query: { ...filter, type, search: words, variant, cursor, limit: ROWS_IN_BLOCK },
  };
  const grid = useApi(getGrid, request, {
    enabled: isReady && !variants.isPending,
    keepPrevious: true,
  });

  // The address holds the variant that is shown, so that no later upload changes what a link or an open tab shows.
  const shown = grid.isPlaceholderData ? undefined : grid.data?.variant;
  useLayoutEffect(() => {
    const key = shown && variantKey(shown);
    // An older link's key may stand for several variants, so it too gives way to the exact one.
    if (!key || key === chosen) return;
    rememberAnswer(getGrid, { params, query: { ...request.query, variant: key } }, grid.data!);
    navigate(withParams({ variant: key }), { replace: true });
  }, [chosen, shown]);

  return { grid, request, faults, values, standings, canChooseType };
}

/** Whoever comes from a red module wants the variant that is red. Without one, the server picks the newest. */
function worstVariant(standings: VariantSummary[]): string | undefined {
  const [worst] = standings
    .filter((each) => each.failCount > 0 && !each.retired)
    .sort((left, right) => right.newCount - left.newCount || right.failCount - left.failCount);
  return worst && variantKey(worst);
}

function rowsRequest(
  { params, query }: GridRequest,
  { cursor, variant }: Grid,
  offset: number,
  limit: number,
): GridRequest {
  return { params, query: { ...query, cursor, variant: variant && variantKey(variant), offset, limit } };
}

/** Loads the rows from `first` to `last`. `rowAt` gives undefined for one that has not come yet. */
export function useGridRows(request: GridRequest, grid: Grid, first: number, last: number, enabled: boolean) {
  const from = useSettled(Math.floor(first / ROWS_IN_BLOCK), SETTLE_MS);
  const to = useSettled(Math.floor(last / ROWS_IN_BLOCK), SETTLE_MS);
  const numbers = [...new Set([from - 1, from, to, to + 1])].filter(
    (number) => number > 0 && number * ROWS_IN_BLOCK < grid.rowCount && first > 0,
  );
  const blocks = useQueries({
    queries: numbers.map((number) => {
      const block = rowsRequest(request, grid, number * ROWS_IN_BLOCK, ROWS_IN_BLOCK);
      return {
        // A run that arrives late can land between two columns.
        queryKey: ['grid-rows', urlOf(getGrid, block), grid.runs.map((run) => run.id).join()],
        queryFn: ({ signal }: { signal: AbortSignal }) => call(getGrid, block, { signal }),
        staleTime: Infinity,
        enabled,
      };
    }),
  });
  function rowAt(index: number): GridRow | undefined {
    const number = Math.floor(index / ROWS_IN_BLOCK);
    return (number === 0 ? grid : blocks[numbers.indexOf(number)]?.data)?.rows[index % ROWS_IN_BLOCK];
  }
  return { rowAt, error: blocks.find((block) => block.error)?.error };
}

export function cellOf(letter: string) {
  return GRID_CELLS[letter as keyof typeof GRID_CELLS];
}

/** `shown` is the request's first block, if that has come. */
export async function exportGrid(request: GridRequest, shown?: Grid): Promise<CsvValue[][]> {
  const grid = shown ?? (await call(getGrid, request));
  const lines: CsvValue[][] = [['Case', ...grid.runs.map((run) => `${formatBuild(run.build)} (${run.startedAt})`)]];
  while (lines.length <= grid.rowCount) {
    const { rows } = await call(getGrid, rowsRequest(request, grid, lines.length - 1, LIMITS.pageItems));
    if (rows.length === 0) break;
    lines.push(...rows.map(({ name, cells }) => [name, ...[...cells].map((letter) => cellOf(letter)?.verdict)]));
  }
  return lines;
}
