import { literalPattern, type KnownIssueDraft } from '../../../model/api/known-issues';
import type { QueueFilter, QueueRow } from '../../../model/api/triage';
import { compareText, groupBy } from '../../../model/lists';
import { noteOf, type Issue } from '../../issues/rules';
import type { Ownership } from '../../owners/rules';
import { oldestOf, worstState, type FailureGroup } from './groups';

const DAY_MS = 24 * 3600_000;
const ISSUES_SHOWN = 5;

export interface OpenFailures {
  groups: FailureGroup[];
  issues: ReadonlyMap<string, Issue>;
  ownership: Ownership;
}

const ORDERS: Record<QueueFilter['order'], (left: QueueRow, right: QueueRow) => number> = {
  size: (left, right) => right.cases - left.cases,
  newest: (left, right) => compareText(right.since, left.since),
  oldest: (left, right) => compareText(left.since, right.since),
};

const casesIn = (groups: readonly FailureGroup[]) => groups.reduce((sum, { cases }) => sum + cases, 0);
const distinct = (texts: (string | undefined)[]) => [...new Set(texts.flatMap((text) => text || []))].sort();

/** Under a filter on the owner, a row counts only that owner's part of its cluster. */
export function queueOf(
  { groups, issues, ownership }: OpenFailures,
  filter: QueueFilter,
  { isMine, nowMs }: { isMine(owner?: string): boolean; nowMs: number },
): QueueRow[] {
  const { whose, minCases = 0, minDays = -Infinity, maxDays = Infinity } = filter;
  const assignments = new Map(ownership.assignments.map(({ cluster, by, at }) => [cluster, { by, at }]));
  const wanted = groups.filter(
    ({ owner, cluster }) =>
      (filter.cluster ?? cluster) === cluster &&
      (filter.owner ?? owner) === owner &&
      (!whose || (whose === 'mine' ? isMine(owner) : owner === undefined)),
  );
  return [...groupBy(wanted, ({ cluster }) => cluster)]
    .map(([id, same]) => ({ ...rowOf(same, issues), assigned: assignments.get(id) }))
    .filter(({ state, cases, since }) => {
      const days = (nowMs - Date.parse(since)) / DAY_MS;
      return (filter.state ?? state) === state && cases >= minCases && minDays <= days && days <= maxDays;
    })
    .sort(
      (left, right) => ORDERS[filter.order](left, right) || ORDERS.size(left, right) || compareText(left.id, right.id),
    );
}

function rowOf(groups: readonly FailureGroup[], issues: OpenFailures['issues']): QueueRow {
  const { cluster, reason, site, sinceMs, example } = oldestOf(groups);
  const issueIds = distinct(groups.flatMap((group) => group.issues.map(({ id }) => id)));
  return {
    id: cluster,
    reason,
    site: site || undefined,
    state: worstState(groups.map(({ state }) => state)),
    count: groups.reduce((sum, { breakages }) => sum + breakages, 0),
    cases: casesIn(groups),
    newCases: casesIn(groups.filter(({ state }) => state === 'new')),
    modules: [...groupBy(groups, ({ module }) => module)]
      .map(([module, own]) => ({ module, cases: casesIn(own) }))
      .sort((left, right) => right.cases - left.cases),
    products: distinct(groups.flatMap(({ products }) => products)),
    owners: distinct(groups.map(({ owner }) => owner)),
    unownedCases: casesIn(groups.filter(({ owner }) => owner === undefined)),
    since: new Date(sinceMs).toISOString(),
    example,
    flaky: groups.every(({ flaky }) => flaky),
    labFault: groups.every(({ labFault }) => labFault),
    knownIssues: issueIds.slice(0, ISSUES_SHOWN).map((id) => noteOf(issues.get(id)!)),
  };
}

/**
 * The cluster's ID alone decides, and the reason is there for people to read. A cluster that lies in one module is
 * kept to it, so that its spreading to another is told.
 */
export function draftOf(groups: readonly Pick<FailureGroup, 'cluster' | 'module' | 'reason'>[]): KnownIssueDraft {
  const { cluster, module, reason } = groups[0]!;
  return {
    cluster,
    module: groups.every((group) => group.module === module) ? literalPattern(module) : undefined,
    reason: /[^*\s]/.test(reason) ? reason : undefined,
    note: '',
  };
}

export function issueCountsOf(groups: readonly FailureGroup[]): { id: string; count: number; cases: number }[] {
  const parts = groups.flatMap(({ issues }) => issues);
  return [...groupBy(parts, ({ id }) => id)].map(([id, own]) => ({
    id,
    count: own.reduce((sum, { breakages }) => sum + breakages, 0),
    cases: own.reduce((sum, { cases }) => sum + cases, 0),
  }));
}
