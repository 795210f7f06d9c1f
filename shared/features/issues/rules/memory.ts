// The life of known issues on one variant: what the alert job remembers of them from one review to the next.
import { isLater, placeOf, type BuildOrder, type BuildPlace } from '../../runs/rules';
import type { IssueMemory } from './coverage';
import { issueIdOf, memoryKeyOf, type Issue } from './issue';

/** What has happened to a variant since its last review. */
export interface BuildChanges {
  order: BuildOrder;
  /** The oldest build whose state is kept, the newest build, and the newest at the last review. */
  oldest: BuildPlace;
  newest: BuildPlace;
  previous?: BuildPlace;
  /** The keys of the builds that gained or lost a run. */
  changedBuilds: ReadonlySet<string>;
  hasLostRuns: boolean;
  /** The build of each run that was added, and when the run arrived. */
  arrivals: { build: BuildPlace; atMs: number }[];
}

/** The IDs of the issues whose fix a deletion, or a further run of the fixing build, may have undone. */
export function fixesToCheck(memory: IssueMemory | undefined, { hasLostRuns, changedBuilds }: BuildChanges): string[] {
  return Object.entries(memory?.issueFixes ?? {}).flatMap(([id, { key }]) =>
    hasLostRuns || changedBuilds.has(key) ? id : [],
  );
}

/** The memory with which a review begins: it knows since when each of `issues` is known, and the fixes so far. */
export function memoryBeforeReview(
  memory: IssueMemory | undefined,
  issues: readonly Issue[],
  { order, newest, previous, arrivals }: BuildChanges,
): IssueMemory {
  // Many issues share each of these, and the store then holds it once.
  const [newestPlace, previousPlaces] = [placeOf(newest), previous ? [placeOf(previous)] : []];
  function knownSince(issue: Issue): BuildPlace | null {
    const since = memory?.knownSince[memoryKeyOf(issue)];
    // Only a fix after this build ends the issue for a case. If the build is deleted, the next may have a lower number.
    if (since && isLater(order, since, newest)) return newestPlace;
    if (since !== undefined) return since;
    const arrived = arrivals
      .filter(({ atMs }) => atMs <= Date.parse(issue.reopenedAt ?? issue.createdAt))
      .map(({ build }) => build);
    return [...arrived, ...previousPlaces].sort(order).at(-1) ?? null;
  }
  return {
    knownSince: Object.fromEntries(issues.map((issue) => [memoryKeyOf(issue), knownSince(issue)])),
    issueFixes: memory?.issueFixes,
  };
}

/** Adds a review's fixes, and forgets those older than the kept builds. An ended issue stays as long as its fix. */
export function memoryAfterReview(
  last: IssueMemory | undefined,
  reviewed: IssueMemory,
  newFixes: Record<string, BuildPlace>,
  { order, oldest }: BuildChanges,
): IssueMemory {
  const fixes = Object.entries({ ...last?.issueFixes, ...newFixes }).filter(([, fix]) => !isLater(order, oldest, fix));
  if (fixes.length === 0) return { knownSince: reviewed.knownSince };
  const fixed = new Set(fixes.map(([id]) => id));
  const knownSince = {
    ...Object.fromEntries([...fixed].map((id) => [id, null])),
    ...Object.fromEntries(Object.entries(last?.knownSince ?? {}).filter(([key]) => fixed.has(issueIdOf(key)))),
    ...reviewed.knownSince,
  };
  return { knownSince, issueFixes: Object.fromEntries(fixes) };
}
