import type { Page, PageQuery } from '../../../model/api/endpoint';
import type { RunFilter } from '../../../model/api/runs';
import { countRangeOf } from '../../../model/count-filter';
import { hasMarks, marksOf, qualified, type Variant } from '../../../model/run';
import { microsecondsOf } from '../../../model/upload';
import type { EntityStore } from '../../../storage/entity-store';
import { cursorOf, positionOf, toPage } from '../../../storage/paging';
import { hasRuns, scanRuns, type RunQuery, type StoredRun } from './test-run';

/** Datastore cannot keep key order under an inequality, so those filters look through this many runs a request. */
const MAX_SCANNED_RUNS = 1000;
const SCAN_BATCH = 100;

const COUNT_FILTERS = ['passCount', 'failCount'] as const;

/** Newest first. A page under a comparison of counts can be short, even empty, and still have a cursor. */
export async function listRuns<Item>(
  entities: EntityStore,
  module: string,
  { limit, cursor, from, to, variant, ...filter }: RunFilter & PageQuery & { variant?: Variant },
  itemOf: (run: StoredRun) => Item,
): Promise<Page<Item>> {
  const { branch, target, product, abi, build, testBuild, host, serial, type } = filter;
  const query: RunQuery = {
    module,
    variant,
    branch,
    target,
    product,
    abi,
    build,
    testBuild,
    host,
    serial,
    type,
    ...marksOf(filter),
  };
  // Addresses from before variants had more than three parts still find their runs.
  if (variant && !hasMarks(variant) && !(await hasRuns(entities, { module, variant }))) {
    [query.variant, query.markedLike] = [undefined, variant];
  }
  query.startedFrom = from ? microsecondsOf(from) : undefined;
  query.startedUntil = to ? endOf(to) : undefined;
  query.afterId = positionOf(cursor);
  const checks: ((run: StoredRun) => boolean)[] = [];
  for (const field of COUNT_FILTERS) {
    if (filter[field] === undefined) continue;
    const { min, max } = countRangeOf(filter[field]);
    if (field === 'failCount' && min > 0) query.hasFailures = true;
    if (min === max) query[field] = min;
    else if (field !== 'failCount' || min > 1 || max < Infinity)
      checks.push((run) => run[field] >= min && run[field] <= max);
  }

  const runs: StoredRun[] = [];
  const pageOfRuns = () => toPage(qualified(runs), limit, itemOf, ({ id }) => id);
  let scanned = 0;
  for await (const run of scanRuns(entities, query, checks.length ? SCAN_BATCH : limit + 1)) {
    if (checks.every((check) => check(run)) && runs.push(run) > limit) break;
    if (checks.length > 0 && ++scanned === MAX_SCANNED_RUNS) return { nextCursor: cursorOf(run.id), ...pageOfRuns() };
  }
  return pageOfRuns();
}

/** The last microsecond of a date, or of the millisecond that the API shows as a run's start. */
export function endOf(isoTime: string): number {
  const span = isoTime.includes('T') ? 1000 : 24 * 3600_000_000;
  return Math.floor(microsecondsOf(isoTime) / span) * span + span - 1;
}
