import { route, type Route } from '../../http/route';
import * as api from '../../model/api/history';
import { isCopied, resultOfCode, verdictOfCode } from '../../model/case-code';
import { variantOf } from '../../model/run';
import { searchWords } from '../../model/search';
import { cursorOf, toPage } from '../../storage/paging';
import { messagesAt, startOfMessage } from '../cases';
import { listRuns, requireTest, summarizeRun } from '../runs';
import { listOccurrences, listTransitions, type Transition } from './case-history';
import { columnsThatFit, readGrid } from './grid';

const EMPTY_GRID: api.Grid = { runs: [], rowCount: 0, failingRowCount: 0, unsteadyRowCount: 0, rows: [] };

function entryOf({ run, code, previous }: Transition, message?: string): api.HistoryEntry {
  return {
    run: summarizeRun(run),
    verdict: verdictOfCode(code),
    result: resultOfCode(code),
    copied: isCopied(code) || undefined,
    message: startOfMessage(message),
    previous: previous && { verdict: verdictOfCode(previous.code), runId: previous.run.id, build: previous.run.build },
  };
}

export const historyRoutes: Route[] = [
  route(api.listCaseHistory, async ({ params: { module }, query: { name, transitions, ...query } }, { entities }) => {
    const filter = { ...query, variant: query.variant ? api.variantOfKey(query.variant) : undefined };
    const { items, nextCursor, positionAfter } = await (transitions ? listTransitions : listOccurrences)(
      entities,
      module,
      name,
      filter,
    );
    if (items.length === 0) await requireTest(entities, module);
    const hasMessage = (code: number) => ['failed', 'flaky'].includes(verdictOfCode(code));
    const places = items.slice(0, query.limit).map(({ run, position, code }) => ({
      run: run.cases,
      position: hasMessage(code) ? position : undefined,
    }));
    const messages = await messagesAt(entities, places);
    const page = toPage(
      [...items.keys()],
      query.limit,
      (at) => entryOf(items[at]!, messages[at]),
      (at) => positionAfter(items[at]!),
    );
    return { nextCursor, ...page };
  }),

  route(api.getGrid, async ({ params: { module }, query }, { entities }) => {
    const { variant: asked, runs: columnCount, offset, limit, search, ...filter } = query;
    const list = (rest: Parameters<typeof listRuns>[2]) =>
      listRuns(entities, module, { ...filter, ...rest }, (run) => run);
    const newest = await list({ limit: 1, variant: asked ? api.variantOfKey(asked) : undefined });
    const [variant] = newest.items;
    const page = variant ? await list({ variant, limit: columnCount }) : newest;
    if (page.items.length === 0) {
      await requireTest(entities, module);
      return { ...EMPTY_GRID, nextCursor: page.nextCursor };
    }

    const columns = page.items.map(({ cases }) => cases);
    const runs = page.items.slice(0, columnsThatFit(columns));
    const grid = await readGrid(entities, columns.slice(0, runs.length), { words: searchWords(search), offset, limit });
    return {
      variant: variantOf(runs[0]!),
      runs: runs.map(summarizeRun),
      // A cursor names the run before the page, and an ID less its last digit sorts just before that ID.
      cursor: cursorOf(runs[0]!.id.slice(0, -1)),
      nextCursor: runs.length < columns.length ? cursorOf(runs.at(-1)!.id) : page.nextCursor,
      ...grid,
      rows: toPage(grid.rows, limit, (row) => row, String).items,
    };
  }),
];
