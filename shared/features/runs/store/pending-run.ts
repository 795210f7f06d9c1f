import { randomUUID } from 'node:crypto';
import type { Entity, Key } from '../../../platform/entities';
import type { EntityStore } from '../../../storage/entity-store';
import { scan } from '../../../storage/paging';
import { moduleOfKey, testKey } from './keys';
import type { StoredRun } from './test-run';

const KIND = 'PendingRun';

/** Work that waits for the alert job in one module: as a rule, a run that it has yet to look at. */
export interface PendingRun {
  /** Milliseconds since the epoch. */
  since: number;
  /** The run is gone. Its blocks must stay until this mark has. */
  removed?: StoredRun;
  /** It went for its age, and not for being wrong, so what it showed still stands. */
  expired?: boolean;
  /** In place of a run: the known issues have changed. The value tells one such request from the next. */
  review?: string;
  /** In place of a run: a case under this known issue was fixed, and may have been its last. */
  fixedIssue?: string;
}

/** A run's mark is written in the commit that adds or removes the run. */
export function pendingRunKey(module: string, runId: string): Key {
  return [...testKey(module), KIND, runId];
}

export function pendingRunEntity(module: string, runId: string, now: number): Entity<PendingRun> {
  return { key: pendingRunKey(module, runId), document: { since: now } };
}

/** The job undoes all that a `deleted` run showed, and keeps what an `expired` one did. */
export function removedRunEntity(run: StoredRun, why: 'deleted' | 'expired', now: number): Entity<PendingRun> {
  return { key: pendingRunKey(run.module, run.id), document: { since: now, removed: run, expired: why === 'expired' } };
}

export function reviewEntity(module: string, now: number): Entity<PendingRun> {
  return { key: pendingRunKey(module, 'review'), document: { since: now, review: randomUUID() } };
}

export function fixedIssueEntity(module: string, issueId: string, now: number): Entity<PendingRun> {
  return { key: pendingRunKey(module, `issue-${issueId}`), document: { since: now, fixedIssue: issueId } };
}

/** Those that have waited longest come first, so that a job that runs out of time starves none. */
export async function listPendingModules(entities: EntityStore): Promise<string[]> {
  const oldest = new Map<string, number>();
  for await (const { key, document } of scan<PendingRun>(entities, { kind: KIND })) {
    const module = moduleOfKey(key);
    oldest.set(module, Math.min(oldest.get(module) ?? Infinity, document!.since));
  }
  return [...oldest].sort(([, left], [, right]) => left - right).map(([module]) => module);
}

export async function listPendingRuns(entities: EntityStore, module: string): Promise<Entity<PendingRun>[]> {
  const marks: Entity<PendingRun>[] = [];
  for await (const mark of scan<PendingRun>(entities, { kind: KIND, ancestor: testKey(module) })) marks.push(mark);
  return marks;
}
