// A module's breakages in the few words that triage needs.
import type { Variant } from '../../../model/run';
import type { Cause } from '../../cases/rules';
import type { Records } from './case-table';
import { liveVariants, type BreakageEntry, type BriefBreakage, type ModuleState } from './module-state';
import { isFlaking } from './telling';

/** It has nothing that changes while the same cases go on failing, so it is seldom written. */
export interface ModuleBrief {
  module: string;
  /** Absent if the breakages are too many. They are then read from the module's own lists. */
  variants?: { variant: Variant; breakages: BriefBreakage[] }[];
  /** By cluster. */
  causes?: Record<string, Cause>;
}

/** Of one variant. Its brief is part of the module's state, which every job reads. */
export const MAX_BRIEF_BREAKAGES = 200;
export const MAX_BRIEF_BYTES = 50_000;

export function briefOf(entry: BreakageEntry, { records, builds }: Records, issueIds: string[]): BriefBreakage {
  const record = records[entry.record]!;
  const first = builds[record.streak!.first]!;
  return {
    name: entry.name,
    cluster: entry.cluster,
    sinceMs: Math.floor(first.startedAt / 1000),
    firstFailedBuild: first.build,
    lastPassedBuild: record.lastPassed === undefined ? undefined : builds[record.lastPassed]!.build,
    flaky: entry.flakesElsewhere ?? (isFlaking(record) || undefined),
    labFault: record.streak!.labFault || undefined,
    issueIds: issueIds.length > 0 ? issueIds : undefined,
  };
}

/** Undefined for a module without breakages. */
export function briefOfModule(module: string, state: ModuleState): ModuleBrief | undefined {
  const failing = liveVariants(state).filter(({ failCount }) => failCount > 0);
  if (failing.length === 0) return undefined;
  if (failing.some(({ brief }) => !brief)) return { module };
  const clusters = failing.flatMap((each) => each.clusters);
  return {
    module,
    variants: failing.map(({ variant, brief }) => ({ variant, breakages: brief! })),
    causes: Object.fromEntries(clusters.map(({ id, reason, site }) => [id, { reason, site }])),
  };
}
