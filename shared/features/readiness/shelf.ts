// Finds the plan runs of builds, and the builds before them. It serves one request, and reads each product once.
import type { BuildRef } from '../../model/api/readiness';
import { compareText, groupBy } from '../../model/lists';
import { GSI_SUFFIX } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { scanPlanRuns, type PlanRunQuery, type StoredPlanRun } from '../plans';
import { sortBuilds } from '../runs';
import { imageOf, partsOf } from './rules/counting';
import { RECENT_BUILDS } from './rules/requirements';

/** Of one product at a time: a dozen builds or more. */
const PLAN_RUNS_AT_HAND = 100;

export async function firstPlanRuns(entities: EntityStore, query: PlanRunQuery, limit = Infinity) {
  const found: StoredPlanRun[] = [];
  for await (const planRun of scanPlanRuns(entities, query, Math.min(limit, 500))) {
    if (found.push(planRun) === limit) break;
  }
  return found;
}

const oldestFirst = (planRuns: readonly StoredPlanRun[]) =>
  planRuns.toSorted(({ summary: left }, { summary: right }) => compareText(right.id, left.id));

/** A run without a fingerprint has no brand, and goes with any. */
const isOfBrand = ({ summary }: StoredPlanRun, brand?: string) => !summary.brand || summary.brand === brand;

export class Shelf {
  private readonly read = new Map<string, Promise<StoredPlanRun[]>>();

  /** `everything` is given by a caller that has just read all the plan runs of the products that it will ask about. */
  constructor(
    private readonly entities: EntityStore,
    private readonly everything?: readonly StoredPlanRun[],
  ) {}

  /** The builds of this name: one for each brand that has it. */
  async refsOf({ product, build }: BuildRef): Promise<BuildRef[]> {
    const planRuns = await this.named({ product, build });
    const brands = [...new Set(planRuns.flatMap(({ summary }) => summary.brand ?? []))].sort();
    return (brands.length > 0 ? brands : [undefined]).map((brand) => ({ product, brand, build }));
  }

  /** Oldest first, whether or not they count. */
  async planRunsOf(ref: BuildRef): Promise<StoredPlanRun[]> {
    const own = oldestFirst((await this.named(ref)).filter((planRun) => isOfBrand(planRun, ref.brand)));
    // A run on a generic system image is filed under the vendor's product and build, which may have other names.
    const vendor = imageOf(own.map(({ summary }) => summary))?.vendorFingerprint;
    const { product = ref.product, build = ref.build } = partsOf(vendor);
    if (product === ref.product && build === ref.build) return own;
    const filed = await this.matching({ product, build });
    const onGsi = filed.filter(({ summary }) => summary.target.endsWith(GSI_SUFFIX) && summary.fingerprint === vendor);
    return [...own, ...oldestFirst(onGsi)];
  }

  /** The plans that the last builds before this one ran whole. `own` comes from `planRunsOf`. */
  async earlierPlans(ref: BuildRef, own: readonly StoredPlanRun[]): Promise<string[]> {
    const { product } = ref;
    const newest = await this.newestOf(product);
    const found = plansBefore(ref, own, newest);
    if (found.builds >= RECENT_BUILDS || this.isAll(newest) || !own[0]) return found.plans;
    const older = await this.matching({ product, after: own[0].summary.id }, PLAN_RUNS_AT_HAND);
    return plansBefore(ref, own, [...newest, ...older]).plans;
  }

  private async named({ product, build }: BuildRef): Promise<StoredPlanRun[]> {
    const found = this.everything ?? (await this.matching({ product, build }));
    // The indexes match on any device of a run.
    return found.filter(({ summary }) => summary.product === product && summary.build === build);
  }

  private async newestOf(product: string): Promise<readonly StoredPlanRun[]> {
    return this.everything ?? this.matching({ product }, PLAN_RUNS_AT_HAND);
  }

  private isAll(newest: readonly StoredPlanRun[]): boolean {
    return newest === this.everything || newest.length < PLAN_RUNS_AT_HAND;
  }

  private matching(query: PlanRunQuery, limit?: number): Promise<StoredPlanRun[]> {
    const key = JSON.stringify(query);
    if (!this.read.has(key)) this.read.set(key, firstPlanRuns(this.entities, query, limit));
    return this.read.get(key)!;
  }
}

/** The builds of one product that have these plan runs, oldest first. */
export function buildsInOrder(planRuns: readonly StoredPlanRun[]) {
  const builds = [...groupBy(planRuns, ({ summary }) => summary.build)].map(([build, ofBuild]) => {
    const starts = ofBuild.map(({ summary }) => Date.parse(summary.receivedAt ?? summary.startedAt));
    const builtAt = ofBuild.find(({ summary }) => summary.builtAt)?.summary.builtAt;
    return { key: build, build, builtAt, startedAt: Math.min(...starts), planRuns: ofBuild };
  });
  return sortBuilds(builds);
}

function plansBefore(ref: BuildRef, own: readonly StoredPlanRun[], others: readonly StoredPlanRun[]) {
  const isPeer = ({ summary }: StoredPlanRun) =>
    summary.product === ref.product && summary.build !== '' && summary.type === 'postsubmit' && !summary.filtered;
  const peers = others.filter((each) => isPeer(each) && isOfBrand(each, ref.brand ?? each.summary.brand));
  const builds = buildsInOrder([...peers, ...own.filter(({ summary }) => summary.build === ref.build)]);
  const place = builds.findIndex(({ build }) => build === ref.build);
  // A build that has not run yet comes after them all.
  const earlier = builds.slice(0, place < 0 ? undefined : place).slice(-RECENT_BUILDS);
  const plans = earlier.flatMap(({ planRuns }) => planRuns.map(({ summary }) => summary.plan));
  return { builds: earlier.length, plans };
}
