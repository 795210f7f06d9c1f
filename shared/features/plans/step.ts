import pMap from 'p-map';
import type { Services } from '../../storage/services';
import { findAwaited } from './contents';
import { listDuePlanRuns } from './store';
import { changePlanRun } from './write';

const PLAN_RUNS_PER_JOB = 100;

/**
 * A step of the alert job: gives hosts' plan reports the runs that have arrived since, and merges the uploads that
 * ingest left unmerged. Idle, it is one query.
 */
export async function completePlanReports(services: Services, deadline: number): Promise<number> {
  const { entities, now } = services;
  let visited = 0;
  async function visit({ id }: { id: string }): Promise<void> {
    if (now() > deadline) return;
    await changePlanRun(services, id, {
      invocationsFrom: (invocations) => Promise.all(invocations.map((each) => findAwaited(entities, each))),
    });
    visited++;
  }
  await pMap(await listDuePlanRuns(entities, now(), PLAN_RUNS_PER_JOB), visit, { concurrency: 1, stopOnError: false });
  return visited;
}
