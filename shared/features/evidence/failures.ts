import { inBatches } from '../../model/lists';
import type { EntityStore } from '../../storage/entity-store';
import { digestOf } from '../../storage/keys';
import { findCases, MESSAGES, RunCases, TRACES } from '../cases';
import type { StoredRun } from '../runs';

/** Each may have 128 KiB of text. */
const FAILURES_PER_READ = 200;

export interface RunFailure {
  name: string;
  firstLine: string;
  /** Of its text. A retry that carries a failure over copies that. */
  digest: string;
}

/** A flaky case failed too, before it passed. */
export function hasFailures({ failCount, flakyCount }: StoredRun): boolean {
  return failCount + flakyCount > 0;
}

export async function failuresOf(entities: EntityStore, run: StoredRun, limit: number): Promise<RunFailure[]> {
  const cases = new RunCases(entities, run.cases);
  const { positions } = await findCases(cases, { verdicts: ['failed', 'flaky'], words: [] }, 0, limit);
  const failures: RunFailure[] = [];
  for (const batch of inBatches(positions, FAILURES_PER_READ)) {
    const [names, details] = await Promise.all([cases.namesAt(batch), cases.detailsAt(batch, [MESSAGES, TRACES])]);
    for (const [at, { message = '', trace = message }] of details.entries()) {
      const firstLine = structuredClone(trace.split('\n', 1)[0]!.trim());
      failures.push({ name: names[at]!, firstLine, digest: digestOf(trace) });
    }
  }
  return failures;
}
