import { z } from 'zod';
import { Variant } from './run';

/** `increasing`: a larger value is worse. `decreasing`: a smaller one is. */
export const RegressionMode = z.enum(['unknown', 'disabled', 'increasing', 'decreasing']);
export type RegressionMode = z.infer<typeof RegressionMode>;

export const ProfilingType = z.enum(['timestamp', 'labeled', 'unlabeled']);
export type ProfilingType = z.infer<typeof ProfilingType>;

/** A run may report one name many times: with other options, for other cases, or as further samples. */
export interface ProfilingPoint {
  name: string;
  /** The case that measured it, if any. */
  case?: string;
  type: ProfilingType;
  regressionMode: RegressionMode;
  xLabel: string;
  yLabel: string;
  /** `key=value` texts. */
  options: string[];
  /** One for each value of a labeled point; otherwise empty. */
  labels: string[];
  /** All finite. */
  values: number[];
}

/** One record of a source file. A run may report a file many times; counts add up by line. */
export interface CoverageRecord {
  path: string;
  /** The folders that `path` may be relative to. They only serve to tell whether two paths are one file. */
  roots?: readonly string[];
  /** The Git project and revision; empty when not known. */
  project: string;
  revision: string;
  /** The executable lines, numbered from 1, in any order and possibly repeated. */
  lines: number[];
  /** How often each of `lines` ran. */
  hits: number[];
}

export const HalCoverage = z.object({
  package: z.string(),
  /** `major.minor` */
  version: z.string(),
  interface: z.string(),
  apis: z.array(z.string()),
  covered: z.array(z.string()),
});
export type HalCoverage = z.infer<typeof HalCoverage>;

/** Of a set of values that is not empty. */
export const Spread = z.object({
  count: z.int(),
  min: z.number(),
  p25: z.number(),
  median: z.number(),
  p75: z.number(),
  max: z.number(),
});
export type Spread = z.infer<typeof Spread>;

/** All of a run's reports of one name, case, option set, type and unit are one point. */
export const PointHeader = z.object({
  id: z.string().describe('The same in every run'),
  name: z.string(),
  case: z.string().optional(),
  options: z.array(z.string()),
  type: ProfilingType,
  regressionMode: RegressionMode,
  xLabel: z.string(),
  yLabel: z.string(),
});
export type PointHeader = z.infer<typeof PointHeader>;

/** What is kept of a point for lists and series, so that neither loads its values. */
export interface PointSummary extends PointHeader {
  /** Absent when it has no values. */
  spread?: Spread;
  /** Absent when the point is followed as a whole. */
  labels?: [label: string, spread: Spread][];
}

export const Direction = z.enum(['regression', 'improvement']);
export type Direction = z.infer<typeof Direction>;

/** What a series measures. With a variant, it names the series. */
export const Measure = z.object({
  point: z.string(),
  pointId: z.string(),
  case: z.string().optional(),
  label: z.string().optional(),
  options: z.array(z.string()),
  unit: z.string().describe("The label of the point's y axis"),
  regressionMode: RegressionMode,
});
export type Measure = z.infer<typeof Measure>;

export const Shift = z.object({
  direction: Direction,
  percent: z.number().nullable().describe('Positive when the value rose; null when it was 0 before'),
  before: z.number(),
  after: z.number(),
});
export type Shift = z.infer<typeof Shift>;

export const ChangePoint = Shift.extend({
  build: z.string().describe('The first build at the new level'),
  previousBuild: z.string().describe('The last build at the old level'),
  runId: z.string().describe('A run of `build`'),
  confirmed: z.boolean().describe('It is large enough, or has held long enough, to notify'),
});
export type ChangePoint = z.infer<typeof ChangePoint>;

/** How the level of a series today compares with the one before `build`. */
export const Standing = Shift.extend({ build: z.string().describe('The first build that left the level `before`') });
export type Standing = z.infer<typeof Standing>;

/** A series that differs between two sets of runs by more than its noise. */
export const PerformanceDifference = z.object({
  module: z.string(),
  ...Variant.shape,
  ...Measure.shape,
  ...Shift.shape,
  build: z.string().optional().describe('The first at the new level, when a change point lies between the two'),
});
export type PerformanceDifference = z.infer<typeof PerformanceDifference>;

export interface FileSummary {
  /** With the project in front, and `/` between folders. */
  path: string;
  lines: number;
  covered: number;
  /** Of which lines are executable and which of them ran, so that a comparison loads only files that differ. */
  digest: string;
}

/** The executable lines of a file, ascending, and how often each ran. */
export interface LineHits {
  lines: number[];
  hits: number[];
}

/** The blocks that list a run's points, source files and HAL interfaces. */
export interface MeasurementBlocks {
  points?: string;
  files?: string;
  hal?: string;
}
