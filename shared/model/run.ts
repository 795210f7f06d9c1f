import { z } from 'zod';

export const RunType = z.enum(['presubmit', 'postsubmit', 'local']);
export type RunType = z.infer<typeof RunType>;

/** Results of different variants never merge. A part that is not known is empty. */
export const Variant = z.object({ branch: z.string(), target: z.string(), abi: z.string() });
export type Variant = z.infer<typeof Variant>;

/** Ends the target of a run on a generic system image. */
export const GSI_SUFFIX = '+gsi';

export function variantKey({ branch, target, abi }: Variant): string {
  return JSON.stringify([branch, target, abi]);
}

export const Device = Variant.extend({
  product: z.string(),
  build: z.string(),
  serial: z.string().optional(),
  fingerprint: z.string().optional(),
});
export type Device = z.infer<typeof Device>;

export const CoverageTotals = z.object({ files: z.int(), lines: z.int(), covered: z.int() });
export type CoverageTotals = z.infer<typeof CoverageTotals>;

/** One module on one variant, as one upload reported it. Times are microseconds since the epoch. */
export interface Run extends Variant {
  module: string;
  /** Sorts newest first. */
  id: string;
  type: RunType;
  startedAt: number;
  /** The start that a Tradefed result gives, if the upload moved it. Its retries name it by that. */
  reportedStart?: number;
  endedAt?: number;
  product: string;
  /** The device's build; empty when the upload names none. */
  build: string;
  /** The generic system image that ran on the device's build; empty when there was none. */
  systemBuild: string;
  testBuild: string;
  host: string;
  links: string[];
  /** Counts of verdicts. A flaky case is in `passCount` too. */
  passCount: number;
  failCount: number;
  skipCount: number;
  flakyCount: number;
  /** Case elements before folding. */
  resultCount: number;
  /** Why the module did not run to its end. A case missing from such a run is neither fixed nor removed. */
  incomplete?: string;
  /** The run was asked for only some of the module's cases. */
  filtered: boolean;
  /** Starts of the earlier attempts, oldest first, when this run is a cumulative retry. */
  retryOf: number[];
  profilingPointCount: number;
  coverage?: CoverageTotals;
  apiCoverage?: { apis: number; covered: number };
  plan?: { name: string; id: string };
  /** Every upload that carried this run, in order of arrival. */
  uploadIds: string[];
}

/** How an attempt is named in the `retryOf` of later ones. */
export function ownStartOf({ startedAt, reportedStart }: Pick<Run, 'startedAt' | 'reportedStart'>): number {
  return reportedStart ?? startedAt;
}

/** The order in which the results of runs fold. Attempts that were given one start keep the order of their files. */
export function compareStarts(left: Pick<Run, 'startedAt' | 'reportedStart'>, right: typeof left): number {
  return left.startedAt - right.startedAt || ownStartOf(left) - ownStartOf(right);
}

/** Equal for runs that tested the same thing. A run that names no build shares one only with the rest of its upload. */
export function buildKey(run: Pick<Run, 'build' | 'systemBuild' | 'testBuild' | 'uploadIds'>): string {
  const names = [run.build, run.systemBuild, run.testBuild];
  return JSON.stringify(names.some(Boolean) ? names : [run.uploadIds[0]]);
}

/** The name by which a build is asked for; empty when the upload names none. */
export function buildNameOf({ build, testBuild }: Pick<Run, 'build' | 'testBuild'>): string {
  return build || testBuild;
}

/** The variant alone, without the other fields of whatever has it. */
export function variantOf({ branch, target, abi }: Variant): Variant {
  return { branch, target, abi };
}

/** A part that the filter leaves out matches anything. */
export function matchesVariant(filter: Partial<Variant>, variant: Variant): boolean {
  return Variant.keyof().options.every((part) => (filter[part] ?? variant[part]) === variant[part]);
}
