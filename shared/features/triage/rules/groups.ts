// Folds a module's breakages into cases, and those into groups.
import type { QueueRow, TriageState } from '../../../model/api/triage';
import { groupBy } from '../../../model/lists';
import { productOfTarget } from '../../../model/product';
import type { Variant } from '../../../model/run';
import type { BriefBreakage } from '../../breakages/rules';
import type { Cause } from '../../cases/rules';
import type { Issue } from '../../issues/rules';
import type { ModuleOwners } from '../../owners/rules';

/** The open failures of one module that share a cluster, an owner and a state. */
export interface FailureGroup extends Cause {
  module: string;
  cluster: string;
  owner?: string;
  state: TriageState;
  /** A case counts once, on however many variants it fails. */
  cases: number;
  breakages: number;
  products: string[];
  /** When its oldest breakage began. That one is the example. */
  sinceMs: number;
  example: QueueRow['example'];
  flaky: boolean;
  labFault: boolean;
  issues: { id: string; cases: number; breakages: number }[];
}

export interface VariantBreakages {
  variant: Variant;
  breakages: readonly BriefBreakage[];
}

export interface GroupContext {
  module: string;
  owners: ModuleOwners;
  /** The active ones, by ID. An issue that has expired or gone since the last job covers nothing. */
  issues: ReadonlyMap<string, Issue>;
  causes: Record<string, Cause>;
}

export function worstState(states: readonly TriageState[]): TriageState {
  return (['new', 'known'] as const).find((state) => states.includes(state)) ?? 'waived';
}

export function oldestOf<Each extends { sinceMs: number }>(items: readonly Each[]): Each {
  return items.reduce((oldest, each) => (each.sinceMs < oldest.sinceMs ? each : oldest));
}

export function groupFailures(lists: readonly VariantBreakages[], context: GroupContext): FailureGroup[] {
  const { module, owners, issues, causes } = context;
  const all = lists.flatMap(({ variant, breakages }) => {
    const product = productOfTarget(variant.target);
    return breakages.map((each) => ({
      ...each,
      product,
      issueIds: each.issueIds?.filter((id) => issues.has(id)) ?? [],
    }));
  });
  function stateOf({ issueIds }: (typeof all)[number]): TriageState {
    if (issueIds.length === 0) return 'new';
    return issueIds.some((id) => issues.get(id)!.waiver) ? 'waived' : 'known';
  }
  const cases = [...groupBy(all, ({ cluster, name }) => cluster + name).values()].map((breakages) => ({
    breakages,
    cluster: breakages[0]!.cluster,
    owner: owners.of(breakages[0]!),
    state: worstState(breakages.map(stateOf)),
  }));
  return [...groupBy(cases, ({ cluster, state, owner = '' }) => `${cluster} ${state} ${owner}`).values()].map(
    (same) => {
      const { cluster, owner, state } = same[0]!;
      const breakages = same.flatMap((each) => each.breakages);
      const { name, sinceMs, firstFailedBuild, lastPassedBuild = null } = oldestOf(breakages);
      const covered = breakages.flatMap((each) => each.issueIds.map((id) => ({ id, name: each.name })));
      return {
        ...causes[cluster]!,
        module,
        cluster,
        owner,
        state,
        cases: same.length,
        breakages: breakages.length,
        products: [...new Set(breakages.map(({ product }) => product))],
        sinceMs,
        example: { module, case: name, firstFailedBuild, lastPassedBuild },
        flaky: breakages.every(({ flaky }) => flaky),
        labFault: breakages.every(({ labFault }) => labFault),
        issues: [...groupBy(covered, ({ id }) => id)].map(([id, own]) => ({
          id,
          cases: new Set(own.map((each) => each.name)).size,
          breakages: own.length,
        })),
      };
    },
  );
}
