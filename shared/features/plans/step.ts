import pMap from 'p-map';
import type { Services } from '../../storage/services';
import { findAwaited } from './contents';
import { listDueParts, type PartRef } from './store';
import { changePart } from './write';

const PARTS_PER_JOB = 100;

/** A step of the alert job: gives hosts' plan reports the runs that have arrived since. Idle, it is one query. */
export async function completePlanReports(services: Services, deadline: number): Promise<number> {
  const { entities, now } = services;
  let visited = 0;
  async function visit(part: PartRef): Promise<void> {
    if (now() > deadline) return;
    await changePart(services, part, (invocations) =>
      Promise.all(invocations.map((each) => findAwaited(entities, each))),
    );
    visited++;
  }
  await pMap(await listDueParts(entities, now(), PARTS_PER_JOB), visit, { concurrency: 1, stopOnError: false });
  return visited;
}
