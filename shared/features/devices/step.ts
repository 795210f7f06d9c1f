import { groupBy } from '../../model/lists';
import { serialsOf } from '../../model/run';
import type { Services } from '../../storage/services';
import type { Step } from '../../storage/step';
import { clearPlanChanges, getPlanRun, listPlanChanges, type PlanChange, type PlanRun } from '../plans';
import { recordUse } from './record-use';
import { reviewProduct } from './review-product';
import { getPeriod, periodOf, readSessions, recentSessions } from './store';

/** Their plan runs are in memory together, and a legacy commit clears the marks of at most 25. */
const CHANGES_PER_ROUND = 20;
/** The rest of the job's time is for the alerts, which come after this step. */
const SHARE_OF_TIME = 0.25;

/** Follows the plan runs that have changed. It comes before the modules, which then know whose failures they count. */
export const reviewDevices: Step = async (services, deadline) => {
  const { entities, now } = services;
  if (now() > deadline) return 0;
  const end = now() + (deadline - now()) * SHARE_OF_TIME;
  for (let done = 0; ;) {
    const changes = await listPlanChanges(entities, 'devices', CHANGES_PER_ROUND);
    if (changes.length > 0) await follow(services, changes);
    done += changes.length;
    if (changes.length < CHANGES_PER_ROUND || now() > end) return done;
  }
};

async function follow(services: Services, changes: readonly PlanChange[]): Promise<void> {
  const { entities } = services;
  const planRuns = new Map(
    await Promise.all(changes.map(async ({ id }) => [id, await getPlanRun(entities, id)] as const)),
  );
  const byPeriod = groupBy(planRuns, ([id]) => periodOf(id));
  const periods = await Promise.all([...byPeriod.keys()].map((period) => getPeriod(entities, period)));
  const [known, recent] = await Promise.all([readSessions(entities, periods), recentSessions(entities)]);

  const invocations = [...planRuns.values()].flatMap((planRun) => planRun?.invocations ?? []);
  const runCounts = new Map(invocations.map(({ id, members }) => [id, members.length]));
  const shrunk = known.filter(
    ({ planRunId, invocationId, runCount }) => planRuns.has(planRunId) && (runCounts.get(invocationId) ?? 0) < runCount,
  );
  const used = [...invocations.map(({ product, devices }) => ({ product, serials: serialsOf(devices) })), ...shrunk];
  for (const product of new Set(used.flatMap(({ product, serials }) => (serials.length > 0 ? product : [])))) {
    const isOfProduct = (each: { product: string }) => each.product === product;
    const serials = [...used, ...recent].filter(isOfProduct).flatMap((each) => each.serials);
    await reviewProduct(services, {
      product,
      planRuns: [...planRuns.values()].filter((each): each is PlanRun => each?.invocations.some(isOfProduct) ?? false),
      hasLostRuns: shrunk.some(isOfProduct),
      hasSiblings: new Set(serials).size > 1,
    });
  }
  // Only now, since a job that dies before here must see the lost runs again.
  for (const [period, ofPeriod] of byPeriod) await recordUse(services, period, new Map(ofPeriod));
  await clearPlanChanges(entities, 'devices', changes);
}
