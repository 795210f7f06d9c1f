import type { Page, PageQuery } from '../../model/api/endpoint';
import { pickFields } from '../../model/api/pick';
import { PlanRunSummary, type PlanRunFilter } from '../../model/api/plans';
import { groupBy } from '../../model/lists';
import { hasMarks, MARKS, qualified } from '../../model/run';
import { microsecondsOf } from '../../model/upload';
import type { EntityStore } from '../../storage/entity-store';
import { invertedTime } from '../../storage/keys';
import { cursorOf, positionOf, toPage } from '../../storage/paging';
import { endOf } from '../runs';
import { assemble } from './read';
import { summarizePlanRun } from './rules/summary';
import {
  LAST,
  newestOfNextPlan,
  partsOf,
  planPrefix,
  readContents,
  scanParts,
  type PartQuery,
  type PlanPart,
} from './store';

/** Under a filter that no index answers, a request looks through this many plan runs. */
const MAX_SCANNED = 1000;
const SCAN_BATCH = 200;
/** A list looks for this many awaited runs itself. The alert job looks for the others. */
const MAX_AWAITED_IN_LIST = 25;

/** `groups` holds the parts of each plan run. */
async function summarize(entities: EntityStore, groups: PlanPart[][]): Promise<PlanRunSummary[]> {
  await readContents(entities, groups.filter((parts) => parts.length > 1).flat());
  let allowance = MAX_AWAITED_IN_LIST;
  return Promise.all(
    groups.map(async (parts) => {
      const { waiting, summary } = parts[0]!;
      const looks = waiting !== undefined && waiting.modules <= allowance;
      if (looks) allowance -= waiting.modules;
      const isWhole = !looks && parts.length === 1;
      return pickFields(PlanRunSummary, isWhole ? summary : summarizePlanRun(await assemble(entities, parts, looks)));
    }),
  );
}

/** Batches of plan runs, newest first. An equality filter must hold for all the parts of a plan run or for none. */
async function* scanPlanRuns(
  entities: EntityStore,
  query: PartQuery,
  batchSize: number,
): AsyncGenerator<PlanRunSummary[]> {
  let parts: PlanPart[] = [];
  let count = 0;
  const finish = () => summarize(entities, [...groupBy(parts, ({ summary }) => summary.id).values()]);
  for await (const part of scanParts(entities, query, batchSize + 1)) {
    if (part.summary.id !== parts.at(-1)?.summary.id && count++ === batchSize) {
      yield await finish();
      [parts, count] = [[], 1];
    }
    parts.push(part);
  }
  if (parts.length > 0) yield await finish();
}

/** Newest first, by the start of the first attempt. */
export async function listPlanRuns(
  entities: EntityStore,
  { limit, cursor, from, to, host, state, category, ...filter }: PlanRunFilter & PageQuery,
): Promise<Page<PlanRunSummary>> {
  const { plan, branch, target, product, build, testBuild, type } = filter;
  const lastId = positionOf(cursor);
  const after = lastId ? lastId + LAST : to && invertedTime(endOf(to));
  const before = from && invertedTime(microsecondsOf(from)) + LAST;
  const query = { plan, branch, target, product, build, testBuild, type, after, before };
  const matches = (planRun: PlanRunSummary) =>
    MARKS.every((mark) => !filter[mark] || filter[mark] === planRun[mark]) &&
    (host === undefined || planRun.hosts.includes(host)) &&
    (state === undefined || planRun.state === state) &&
    (category === undefined || planRun.categories.includes(category));

  const found: PlanRunSummary[] = [];
  const page = () =>
    toPage(
      qualified(found.map((planRun) => ({ ...planRun, abi: '' }))),
      limit,
      ({ abi, ...planRun }) => planRun,
      ({ id }) => id,
    );
  let scanned = 0;
  for await (const batch of scanPlanRuns(
    entities,
    query,
    (host ?? state ?? category) || hasMarks(filter) ? SCAN_BATCH : limit + 1,
  )) {
    if (found.push(...batch.filter(matches)) > limit) break;
    if ((scanned += batch.length) > MAX_SCANNED) return { nextCursor: cursorOf(batch.at(-1)!.id), ...page() };
  }
  return page();
}

/** By name. It steps from each plan's newest run to the next plan's, so the length of the history costs nothing. */
export async function listPlans(
  entities: EntityStore,
  { limit, cursor }: PageQuery,
): Promise<Page<{ name: string; newest: PlanRunSummary }>> {
  const ids: string[] = [];
  for (let after = positionOf(cursor) ?? ''; ids.length <= limit;) {
    const newest = await newestOfNextPlan(entities, after);
    if (!newest) break;
    ids.push(newest.id);
    after = planPrefix(newest.plan) + LAST;
  }
  const groups = await Promise.all(ids.map((id) => partsOf(entities, id)));
  const newestOfPlans = await summarize(
    entities,
    groups.filter((parts) => parts.length > 0),
  );
  return toPage(
    newestOfPlans,
    limit,
    (newest) => ({ name: newest.plan, newest }),
    ({ plan }) => planPrefix(plan) + LAST,
  );
}
