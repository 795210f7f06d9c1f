import type { NotifiedBuild } from '../../../model/notification';
import type { Variant } from '../../../model/run';
import type { BlockWriter } from '../../../storage/blocks';
import type { Services } from '../../../storage/services';
import type { BuildChanges } from '../../issues';
import type { StoredRun } from '../../runs';
import type { CaseTable, Records } from '../rules/case-table';
import type { ToldBreakage, VariantHistory, VariantState } from '../rules/module-state';
import type { PolicyContext } from '../rules/policy';
import type { Effects } from './effects';

/** What each part of one module's update is given. */
export interface ModuleWork {
  services: Services;
  module: string;
  blocks: BlockWriter;
  effects: Effects;
  /** The version of the Test that the update starts from. It tells this update's notifications from all others. */
  version: number;
  /** See `routine.ts`. */
  isRoutine?: boolean;
  /** The IDs of the runs that this update takes in. One that comes again may have gained a crash from its logs. */
  changedRuns?: ReadonlySet<string>;
}

/** Postsubmit runs of one variant. */
export interface VariantRuns {
  variant: Variant;
  added: StoredRun[];
  deleted: StoredRun[];
  expired: StoredRun[];
  /** Their uploads were read again, so no state that was worked out from them is kept. */
  reread: StoredRun[];
}

export interface NamedTable {
  table: CaseTable;
  /** The index of the names of its cases. Absent before the first build. */
  names?: string;
}

/** A variant that has been replayed, and has yet to be reviewed. */
export interface VariantUpdate {
  before?: VariantState;
  history: VariantHistory;
  /** The newest table, if the replay made it just now. */
  newest?: NamedTable;
  changes: BuildChanges;
  retired: boolean;
  flakyCount: number;
}

/** A variant as it is now, and in `old` and `unconfirmed` as it was at its last review. */
export interface VariantUnderReview extends Omit<PolicyContext, 'notificationId' | 'unsent'>, Required<NamedTable> {
  variant: Variant;
  /** What tells this review's notifications from all others, and the build that they are about. */
  identity: [version: number, variantKey: string];
  build: NotifiedBuild;
  old: Records & Pick<VariantState, 'pages'>;
  unconfirmed: readonly ToldBreakage[];
  siblings: readonly VariantUpdate[];
  /** The known issues differ from those of the last review, and there is at least one. */
  hasNewIssues: boolean;
}

/** Failures whose names and messages are in memory together. It is also the size of a page of breakages. */
export const BATCH = 4000;
