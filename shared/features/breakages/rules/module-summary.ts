// A module's state over all its variants.
import { type Uncounted, type BuildStatus } from '../../../model/api/tests';
import { compareText, groupBy } from '../../../model/lists';
import { shortened } from '../../../model/notification';
import { isSelfBuilt, variantKey } from '../../../model/run';
import { isoTimeOf } from '../../../model/upload';
import { deviceBuildOf, buildOrder, isLater, type ModuleSummary, sortBuilds } from '../../runs/rules';
import {
  type UncountedRun,
  lastStartOf,
  liveVariants,
  newestBuild,
  type BuildState,
  type FlakyCase,
  type ModuleCluster,
  type ModuleState,
  type VariantState,
} from './module-state';

export const FLAKIEST_KEPT = 100;
export const BUILDS_IN_STRIP = 20;
const NAME_LENGTH = 40;
const WORST_FIRST: BuildStatus[] = ['incomplete', 'passed', 'skipped'];

type Count = Extract<keyof VariantState, `${string}Count`>;

export function totalOf(state: ModuleState, count: Count): number {
  return liveVariants(state).reduce((sum, variant) => sum + variant[count], 0);
}

export function summarizeModule(state: ModuleState): ModuleSummary {
  const variants = liveVariants(state);
  return {
    passCount: totalOf(state, 'passCount'),
    failCount: totalOf(state, 'failCount'),
    knownCount: totalOf(state, 'knownCount'),
    newCount: totalOf(state, 'newCount'),
    flakyCount: totalOf(state, 'flakyCount'),
    variantCount: variants.length,
    withoutPostsubmit: state.uncounted && summarizeUncounted(state.uncounted),
    incomplete: variants.some((variant) => newestBuild(variant).fault),
    lastRunAt: variants.length > 0 ? isoTimeOf(lastStartOf(variants)) : undefined,
    staleAt: state.silence?.staleAtMs,
    ...stripOf(variants),
  };
}

function summarizeUncounted(runs: readonly UncountedRun[]): Uncounted {
  return {
    types: [...new Set(runs.map(({ type }) => type))].sort(),
    variantCount: runs.length,
    failCount: runs.reduce((sum, { failCount }) => sum + failCount, 0),
    lastRunAt: isoTimeOf(runs[0]!.startedAt),
    selfBuilt: runs.some(({ type, build }) => type === 'local' && isSelfBuilt(build)),
  };
}

/** Branches have no order between them, so the strip is that of the one with the most breakages, or else the newest run. */
function stripOf(variants: readonly VariantState[]): Pick<ModuleSummary, 'builds' | 'recentBranch'> {
  const branches = [...new Set(variants.map(({ variant }) => variant.branch))].map((name) => {
    const own = variants.filter(({ variant }) => variant.branch === name);
    return { name, own, failCount: totalOf({ variants: own }, 'failCount'), lastStart: lastStartOf(own) };
  });
  const [shown] = branches.sort((left, right) => right.failCount - left.failCount || right.lastStart - left.lastStart);
  return {
    recentBranch: branches.length > 1 ? shortened(shown!.name, NAME_LENGTH) : undefined,
    builds: recentBuildsOf(shown?.own ?? []).slice(-BUILDS_IN_STRIP),
  };
}

/** One entry for each device build. A variant that missed a build keeps its breakages through it. */
function recentBuildsOf(variants: readonly VariantState[]): ModuleSummary['builds'] {
  const owners = new Map<BuildState, number>();
  variants.forEach(({ builds }, owner) => builds.forEach((build) => owners.set(build, owner)));
  const byName = groupBy(sortBuilds([...owners.keys()]), deviceBuildOf);
  const newest = variants.map((): BuildState | undefined => undefined);
  const orders = variants.map(({ ordering }) => buildOrder(ordering));
  return [...byName.values()].map((builds) => {
    for (const build of builds) {
      const owner = owners.get(build)!;
      if (isLater(orders[owner]!, build, newest[owner] ?? null)) newest[owner] = build;
    }
    const failCount = newest.reduce((sum, build) => sum + (build?.failCount ?? 0), 0);
    const status =
      failCount > 0 ? 'failed' : WORST_FIRST.find((worst) => builds.some(({ status }) => status === worst));
    return [shortened(builds[0]!.build || builds[0]!.testBuild, NAME_LENGTH), status ?? 'passed', failCount];
  });
}

export function flakiestOf(cases: readonly FlakyCase[]): FlakyCase[] {
  const identity = (item: FlakyCase) => JSON.stringify([item.module, item.case, variantKey(item)]);
  return cases
    .toSorted((left, right) => right.flakeRate - left.flakeRate || compareText(identity(left), identity(right)))
    .slice(0, FLAKIEST_KEPT);
}

/** Adds up the clusters that share an ID, largest first. `parts` says how many went into each. */
export function mergeClusters(clusters: Iterable<ModuleCluster>): { cluster: ModuleCluster; parts: number }[] {
  const merged = new Map<string, { cluster: ModuleCluster; parts: number }>();
  for (const part of clusters) {
    if (!merged.has(part.id)) merged.set(part.id, { cluster: { ...part, count: 0, knownCount: 0 }, parts: 0 });
    const sum = merged.get(part.id)!;
    sum.parts++;
    sum.cluster.count += part.count;
    sum.cluster.knownCount += part.knownCount;
    sum.cluster.labFault &&= part.labFault;
  }
  return [...merged.values()].sort(
    ({ cluster: left }, { cluster: right }) => right.count - left.count || compareText(left.id, right.id),
  );
}

export function clustersOfModule(state: ModuleState): ModuleCluster[] {
  return mergeClusters(liveVariants(state).flatMap(({ clusters }) => clusters)).map(({ cluster }) => cluster);
}

export function flakiestOfModule(state: ModuleState): FlakyCase[] {
  return flakiestOf(liveVariants(state).flatMap(({ flakiest }) => flakiest));
}
