// A retry repeats the failures that it did not run again, and their logs lie with the attempt that did.
import { LIMITS } from '../../model/limits';
import { buildKey, ownStartOf } from '../../model/run';
import type { Services } from '../../storage/services';
import { findRuns, getRuns, type StoredRun } from '../runs';
import { attach } from './attach';
import { failuresOf, hasFailures } from './failures';
import { readEvidence } from './store';

/** Hands evidence on along the attempts that `run` is one of, in whatever order they came. */
export async function carryOver(services: Services, run: StoredRun, receivedAt: string): Promise<void> {
  const { entities } = services;
  const attempts = await findRuns(entities, { module: run.module, variant: run, buildKey: buildKey(run) });
  const digestsOf = async (attempt: StoredRun) => {
    const failures = await failuresOf(entities, attempt, LIMITS.failuresWithEvidence);
    return new Map(failures.map(({ name, digest }) => [name, digest]));
  };
  const isRetryOf = (retry: StoredRun, earlier: StoredRun) => retry.retryOf.includes(ownStartOf(earlier));
  const pairs = [
    ...attempts.filter((other) => isRetryOf(run, other)).map((earlier) => [earlier, run] as const),
    ...attempts.filter((other) => isRetryOf(other, run)).map((retry) => [run, retry] as const),
  ];
  for (const [ref, retry] of pairs.filter(([, retry]) => hasFailures(retry))) {
    const [earlier] = await getRuns(entities, [ref]);
    if (!earlier?.evidence) continue;
    const [before, after] = await Promise.all([digestsOf(earlier), digestsOf(retry)]);
    const same = [...(await readEvidence(entities, earlier))].filter(([name]) => before.get(name) === after.get(name));
    const cases = new Map(same.map(([name, evidence]) => [name, { ...evidence, isCarried: true }]));
    if (cases.size > 0) await attach(services, retry, { cases, receivedAt });
  }
}
