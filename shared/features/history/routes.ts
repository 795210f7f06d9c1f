import { route, type Route } from '../../http/route';
import * as api from '../../model/api/history';
import type { RunFilter } from '../../model/api/runs';
import { isCopied, resultOfCode, verdictOfCode } from '../../model/case-code';
import { VARIANT_PARTS, variantOf } from '../../model/run';
import { searchWords } from '../../model/search';
import { cursorOf, positionOf, toPage } from '../../storage/paging';
import { readStanding } from '../breakages';
import { messagesAt, startOfMessage } from '../cases';
import { listRuns, requireTest, summarizeRun, type StoredRun } from '../runs';
import { listOccurrences, listTransitions, type Transition } from './case-history';
import { alignFirst, readGrid } from './grid';
import { withIssues } from './grid-issues';
import { inOrderOfBuilds } from './rules';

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

/** Whether the first page of a grid is of the variant as it stands, and not of some of its runs. */
function showsThePresent(filter: RunFilter, runs: readonly StoredRun[]): boolean {
  const keepsEveryRun = ['type', 'product', ...VARIANT_PARTS];
  const isWhole = Object.entries(filter).every(([name, value]) => value === undefined || keepsEveryRun.includes(name));
  return isWhole && runs.some(({ type }) => type === 'postsubmit');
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

  route(api.getGrid, async ({ params: { module }, query }, services) => {
    const { entities } = services;
    const { variant: asked, runs: columnCount, offset, limit, search, ...rest } = query;
    // The cursor for more rows also names the standing that ordered the first.
    const [after, standingId] = (positionOf(rest.cursor) ?? '').split('/');
    const filter = { ...rest, cursor: after ? cursorOf(after) : undefined };
    const list = (more: Parameters<typeof listRuns>[2]) =>
      listRuns(entities, module, { ...filter, ...more }, (run) => run);
    const newest = await list({ limit: 1, variant: asked ? api.variantOfKey(asked) : undefined });
    const [variant] = newest.items;
    const page = variant ? await list({ variant, limit: columnCount }) : newest;
    if (page.items.length === 0) {
      await requireTest(entities, module);
      return { ...EMPTY_GRID, nextCursor: page.nextCursor };
    }

    const { alignment, runCount } = await alignFirst(entities, page.items);
    const runs = page.items.slice(0, runCount);
    const hasStanding = after ? standingId !== undefined : showsThePresent(filter, runs);
    const standing = hasStanding
      ? await readStanding(entities, { module, variant: runs[0]!, id: standingId })
      : undefined;
    const ordered = inOrderOfBuilds(runs);
    const grid = await readGrid(entities, ordered, alignment, { words: searchWords(search), standing, offset, limit });
    return {
      variant: variantOf(runs[0]!),
      runs: ordered.map(summarizeRun),
      // A cursor names the run before the page, and an ID less its last digit sorts just before that ID.
      cursor: cursorOf(runs[0]!.id.slice(0, -1) + (standing ? `/${standing.id}` : '')),
      nextCursor: runCount < page.items.length ? cursorOf(runs.at(-1)!.id) : page.nextCursor,
      ...grid,
      rows: toPage(await withIssues(services, ordered, grid.rows), limit, (row) => row, String).items,
    };
  }),
];
