import type { Page, PageQuery } from '../../../model/api/endpoint';
import type { RunFilter } from '../../../model/api/runs';
import { countRangeOf } from '../../../model/count-filter';
import { hasMarks, marksOf, matchesVariant, qualified, shortKey, type Variant } from '../../../model/run';
import { microsecondsOf } from '../../../model/upload';
import type { EntityStore } from '../../../storage/entity-store';
import { cursorOf, positionOf, toPage } from '../../../storage/paging';
import { findRuns, hasRuns, queryLike, type RunQuery, type StoredRun } from './test-run';

/** Under a filter that has no index, a request looks through about this many runs. */
const MAX_SCANNED_RUNS = 1000;
const SCAN_BATCH = 100;

type Check = (run: StoredRun) => boolean;

/** Newest first. A page under a filter that has no index can be short, even empty, and still have a cursor. */
export async function listRuns<Item>(
  entities: EntityStore,
  module: string,
  { limit, cursor, from, to, variant, ...filter }: RunFilter & PageQuery & { variant?: Variant },
  itemOf: (run: StoredRun) => Item,
): Promise<Page<Item>> {
  const { branch, target, product, abi, build, testBuild, host, serial, type } = filter;
  const { suite, ...marks } = marksOf(filter);
  const query: RunQuery = { module, branch, target, product, abi, build, testBuild, host, serial, type, suite };
  query.startedFrom = from ? microsecondsOf(from) : undefined;
  query.startedUntil = to ? endOf(to) : undefined;
  query.afterId = positionOf(cursor);
  const checks: Check[] = [(run) => matchesVariant(marks, run)];
  for (const field of ['passCount', 'failCount'] as const) {
    if (filter[field] === undefined) continue;
    const { min, max } = countRangeOf(filter[field]);
    if (field === 'failCount' && min > 0) query.hasFailures = true;
    checks.push((run) => run[field] >= min && run[field] <= max);
  }
  // Addresses from before variants had more than three parts still find their runs.
  if (variant && !hasMarks(variant) && !(await hasRuns(entities, { module, variant }))) {
    const like = queryLike(variant);
    for (const part of ['branch', 'target', 'abi'] as const) query[part] ??= like[part];
    checks.push((run) => shortKey(run) === shortKey(variant));
  } else query.variant = variant;

  const isWanted: Check = (run) => checks.every((check) => check(run));
  const { runs, stoppedAt } = await findRunsWhere(entities, query, isWanted, limit + 1, MAX_SCANNED_RUNS);
  const page = toPage(qualified(runs), limit, itemOf, ({ id }) => id);
  return stoppedAt ? { nextCursor: cursorOf(stoppedAt), ...page } : page;
}

/** The first `count` of a module's runs that are wanted. If it gave up first, `stoppedAt` is the ID of the last that it read. */
export async function findRunsWhere(
  entities: EntityStore,
  query: RunQuery,
  isWanted: Check,
  count: number,
  maxScanned = Infinity,
): Promise<{ runs: StoredRun[]; stoppedAt?: string }> {
  const runs: StoredRun[] = [];
  // As a rule all that the query finds are wanted, so the first batch is no larger than the answer.
  for (let { afterId } = query, scanned = 0, size = count; ; size = SCAN_BATCH) {
    const batch = await findRuns(entities, { ...query, afterId }, size);
    runs.push(...batch.filter(isWanted));
    if (runs.length >= count || batch.length < size) return { runs: runs.slice(0, count) };
    afterId = batch.at(-1)!.id;
    if ((scanned += size) >= maxScanned) return { runs, stoppedAt: afterId };
  }
}

/** The last microsecond of a date, or of the millisecond that the API shows as a run's start. */
export function endOf(isoTime: string): number {
  const span = isoTime.includes('T') ? 1000 : 24 * 3600_000_000;
  return Math.floor(microsecondsOf(isoTime) / span) * span + span - 1;
}
