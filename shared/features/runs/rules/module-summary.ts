import { type Uncounted, type BuildStatus } from '../../../model/api/tests';

/** What the list of modules shows. All but the first two counts lie in one indexed string, which is kept short. */
export interface ModuleSummary {
  passCount: number;
  failCount: number;
  knownCount: number;
  newCount: number;
  flakyCount: number;
  variantCount: number;
  withoutPostsubmit?: Uncounted;
  incomplete: boolean;
  lastRunAt?: string;
  staleAt?: number;
  /** The branch of `builds`, if the module has several. */
  recentBranch?: string;
  builds: [build: string, status: BuildStatus, failCount: number][];
}

export const EMPTY_SUMMARY: ModuleSummary = {
  passCount: 0,
  failCount: 0,
  knownCount: 0,
  newCount: 0,
  flakyCount: 0,
  variantCount: 0,
  incomplete: false,
  builds: [],
};
