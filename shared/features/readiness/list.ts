// Lists builds with their verdicts.
import pMap from 'p-map';
import type { Page, PageQuery } from '../../model/api/endpoint';
import type { BuildRef, BuildVerdict, Readiness } from '../../model/api/readiness';
import { groupBy } from '../../model/lists';
import { invertedTime } from '../../storage/keys';
import { cursorOf, positionOf } from '../../storage/paging';
import type { Services } from '../../storage/services';
import type { PlanRunQuery, StoredPlanRun } from '../plans';
import { Judge } from './judge';
import { withoutVendorBuilds } from './rules/counting';
import { buildsInOrder, firstPlanRuns } from './shelf';

/** A page looks through this many plan runs for each build that it may hold, and no more than the second in all. */
const PLAN_RUNS_PER_BUILD = 8;
const MAX_SCANNED = 1000;
const CONCURRENT_BUILDS = 8;

const nameOf = ({ summary: { product, build } }: StoredPlanRun) => JSON.stringify([product, build]);
const isListed = ({ summary }: StoredPlanRun) => summary.type === 'postsubmit' && summary.product && summary.build;

/** Each product's builds are in their order, newest first, and the product that was tested last leads. */
async function refsOf({ shelf }: Judge, planRuns: readonly StoredPlanRun[]): Promise<BuildRef[]> {
  const named = [...groupBy(planRuns, ({ summary }) => summary.product)].flatMap(([product, ofProduct]) =>
    buildsInOrder(ofProduct)
      .reverse()
      .map(({ build }) => ({ product, build })),
  );
  return (await pMap(named, (ref) => shelf.refsOf(ref), { concurrency: CONCURRENT_BUILDS })).flat();
}

async function verdictsOf(judge: Judge, refs: readonly BuildRef[]): Promise<BuildVerdict[]> {
  return pMap(refs, async (ref) => inBrief(await judge.verdictOf(ref)), { concurrency: CONCURRENT_BUILDS });
}

function inBrief({ fingerprint, vendorFingerprint, securityPatch, baseOs, ...verdict }: Readiness): BuildVerdict {
  const plans = verdict.plans.map(
    ({ attempts, retry, subplan, unfinished, uncounted, suite, minVersion, userdebug, ...plan }) => plan,
  );
  return { ...verdict, plans };
}

/** The builds of the first plan runs that match. A build is on the page that has its newest. */
export async function findBuilds(services: Services, query: Partial<BuildRef> & PageQuery) {
  const { product, brand, build, limit, cursor } = query;
  const after = positionOf(cursor);
  const scanLimit = Math.min(limit * PLAN_RUNS_PER_BUILD, MAX_SCANNED);
  const scanned = await firstPlanRuns(services.entities, { product, build, after }, scanLimit);
  const isEverything = scanned.length < scanLimit && !after && !build;
  const judge = await Judge.open(services, isEverything ? scanned : undefined);

  const isWanted = (planRun: StoredPlanRun) =>
    isListed(planRun) && planRun.summary.product === (product ?? planRun.summary.product);
  const builds = [...groupBy(withoutVendorBuilds(scanned).filter(isWanted), nameOf).values()];
  const next = builds[limit]?.[0];
  const last = next ? scanned[scanned.indexOf(next) - 1] : scanned[scanLimit - 1];
  const refs = (await refsOf(judge, builds.slice(0, limit).flat())).filter((ref) => !brand || ref.brand === brand);
  const wasListed = async (ref: BuildRef) =>
    after !== undefined &&
    (await judge.shelf.planRunsOf(ref)).some(
      (planRun) => isListed(planRun) && planRun.summary.build === ref.build && planRun.summary.id <= after,
    );
  const repeats = await Promise.all(refs.map(wasListed));
  return { judge, refs: refs.filter((_, at) => !repeats[at]), nextCursor: last && cursorOf(last.summary.id) };
}

export async function listVerdicts(services: Services, query: Partial<BuildRef> & PageQuery) {
  const { judge, refs, nextCursor } = await findBuilds(services, query);
  return { items: await verdictsOf(judge, refs), nextCursor } satisfies Page<BuildVerdict>;
}

/** The verdicts, as of now, of the builds with a plan run that began in this time. Both are ISO times, and `to` is left out. */
export async function verdictsBetween(services: Services, { from, to }: Record<'from' | 'to', string>) {
  const bound = (iso: string) => invertedTime(Date.parse(iso) * 1000);
  const range: PlanRunQuery = { after: `${bound(to)}~`, before: `${bound(from)}~` };
  const [planRuns, judge] = await Promise.all([firstPlanRuns(services.entities, range), Judge.open(services)]);
  return verdictsOf(judge, await refsOf(judge, withoutVendorBuilds(planRuns).filter(isListed)));
}
