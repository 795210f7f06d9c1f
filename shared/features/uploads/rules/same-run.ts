import { groupBy } from '../../../model/lists';
import type { Run } from '../../../model/run';

type Candidate = Run & { contentId?: string; cases: unknown };

const testedOf = (run: Run) => [run.abi, run.host, run.branch, run.target, run.build, run.testBuild, run.type];

/** What two readings of one run may have in common, from the most to the least. */
const LIKENESSES: ((run: Candidate) => unknown)[] = [
  (run) => run.contentId ?? run.id,
  (run) => [testedOf(run), run.cases],
  (run) => [testedOf(run), run.passCount, run.failCount, run.skipCount],
  testedOf,
  (run) => run.abi,
  () => null,
];

/**
 * Pairs the runs that a file gives now with those that an earlier release made of the same file, and may have read
 * differently. The two have the same module and start, since both are part of a run's address.
 */
export function pairRuns<Each extends Candidate>(read: readonly Each[], stored: readonly Each[]): Map<Each, Each> {
  const pairs = new Map<Each, Each>();
  const free = new Set(stored);
  for (const likeness of LIKENESSES) {
    if (free.size === 0) break;
    const keyOf = (run: Each) => JSON.stringify([run.module, run.startedAt, likeness(run)]);
    const alike = groupBy([...free], keyOf);
    for (const run of read) {
      const match = !pairs.has(run) && alike.get(keyOf(run))?.shift();
      if (!match) continue;
      pairs.set(run, match);
      free.delete(match);
    }
  }
  return pairs;
}
