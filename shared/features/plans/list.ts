import type { Page, PageQuery } from '../../model/api/endpoint';
import { pickFields } from '../../model/api/pick';
import { PlanRunSummary, type PlanRunFilter } from '../../model/api/plans';
import { hasMarks, MARKS, qualified } from '../../model/run';
import { microsecondsOf } from '../../model/upload';
import type { EntityStore } from '../../storage/entity-store';
import { invertedTime } from '../../storage/keys';
import { cursorOf, positionOf, toPage } from '../../storage/paging';
import { endOf } from '../runs';
import { assemble } from './read';
import { summarizePlanRun } from './rules/summary';
import { LAST, newestOfNextPlan, planPrefix, scanPlanRuns, type StoredPlanRun } from './store';

/** Under a filter that no index answers, a request looks through this many plan runs. */
const MAX_SCANNED = 1000;
const SCAN_BATCH = 200;
/** A list looks for this many awaited runs itself. The alert job looks for the others. */
const MAX_AWAITED_IN_LIST = 25;

/** For the plan runs of one request. Nearly always it answers with the stored summary, and reads nothing. */
function summarizer(entities: EntityStore): (stored: StoredPlanRun) => Promise<PlanRunSummary> {
  let allowance = MAX_AWAITED_IN_LIST;
  return async (stored) => {
    const { waiting, unmerged, summary } = stored;
    const looks = waiting !== undefined && waiting.modules <= allowance;
    if (looks) allowance -= waiting.modules;
    const current = looks || unmerged ? summarizePlanRun(await assemble(entities, stored, looks)) : summary;
    return pickFields(PlanRunSummary, current);
  };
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
  const summarize = summarizer(entities);
  const batchSize = (host ?? state ?? category) || hasMarks(filter) ? SCAN_BATCH : Math.min(limit + 1, SCAN_BATCH);
  for await (const stored of scanPlanRuns(entities, query, batchSize)) {
    const planRun = await summarize(stored);
    if (matches(planRun) && found.push(planRun) > limit) break;
    if (++scanned > MAX_SCANNED) return { nextCursor: cursorOf(planRun.id), ...page() };
  }
  return page();
}

/** By name. It steps from each plan's newest run to the next plan's, so the length of the history costs nothing. */
export async function listPlans(
  entities: EntityStore,
  { limit, cursor }: PageQuery,
): Promise<Page<{ name: string; newest: PlanRunSummary }>> {
  const summarize = summarizer(entities);
  const newestOfPlans: PlanRunSummary[] = [];
  for (let after = positionOf(cursor) ?? ''; newestOfPlans.length <= limit;) {
    const newest = await newestOfNextPlan(entities, after);
    if (!newest) break;
    newestOfPlans.push(await summarize(newest));
    after = planPrefix(newest.summary.plan) + LAST;
  }
  return toPage(
    newestOfPlans,
    limit,
    (newest) => ({ name: newest.plan, newest }),
    ({ plan }) => planPrefix(plan) + LAST,
  );
}
