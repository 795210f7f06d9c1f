import { z } from 'zod';
import { ChangePoint, Measure, PointHeader, Spread, Standing } from '../measurements';
import { VariantFilter, CoverageTotals, Variant } from '../run';
import { endpoint, pageOf, PageQuery } from './endpoint';

export const MeasuredTest = z.object({
  name: z.string(),
  seriesCount: z.int(),
  regressionCount: z.int().describe('Series that still run, and have a regression that has not been undone'),
  stoppedCount: z.int().describe('Series that no longer run'),
  coverage: CoverageTotals.optional().describe('Of the build that was measured last, on any variant'),
});
export type MeasuredTest = z.infer<typeof MeasuredTest>;

export const listMeasuredTests = endpoint({
  method: 'get',
  path: '/api/v1/measured-tests',
  summary: 'List the modules that have series or a coverage trend, as of the last alert job',
  role: 'viewer',
  query: PageQuery.extend({ has: z.enum(['performance', 'coverage']).optional() }),
  response: pageOf(MeasuredTest),
});

export const Series = z.object({
  id: z.string(),
  ...Measure.shape,
  ...Variant.shape,
  latest: z.object({ build: z.string(), median: z.number() }),
  changes: z.array(ChangePoint).describe('Oldest first'),
  standing: Standing.optional().describe('Absent when it has not changed, or is back where it was before a regression'),
  stopped: z.boolean().describe("None of its variant's last 3 builds with points measured it"),
});
export type Series = z.infer<typeof Series>;

export const listSeries = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/performance',
  summary: "List a module's series with their change points, by variant and name",
  role: 'viewer',
  query: PageQuery.extend({
    ...VariantFilter.shape,
    search: z.string().optional().describe('Words that the point, case, label or options must hold'),
    changed: z.stringbool().optional().describe('true leaves out the series without a change'),
  }),
  response: pageOf(Series),
});

export const SeriesBuild = Spread.extend({
  build: z.string(),
  runId: z.string().describe("The build's first run that measured it"),
  startedAt: z.iso.datetime(),
});
export type SeriesBuild = z.infer<typeof SeriesBuild>;

export const getSeries = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/performance/:id',
  summary:
    "Get a series' median and spread in its variant's newest builds, oldest first. The cursor leads further back.",
  role: 'viewer',
  query: PageQuery.extend({ limit: PageQuery.shape.limit.unwrap().default(400) }),
  response: Series.extend({ builds: z.array(SeriesBuild), nextCursor: z.string().optional() }),
});

export const RunPoint = PointHeader.extend({ spread: Spread.optional().describe('Absent when it has no values') });
export type RunPoint = z.infer<typeof RunPoint>;

export const listPoints = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/runs/:id/profiling',
  summary: "List a run's profiling points by name",
  role: 'viewer',
  query: PageQuery,
  response: pageOf(RunPoint),
  immutable: true,
});

export const PointDetail = RunPoint.extend({
  percentiles: z.array(z.object({ percentile: z.number(), value: z.number() })),
  histogram: z.array(z.object({ from: z.number(), to: z.number(), count: z.int() })),
  line: z
    .array(Spread.extend({ label: z.string() }))
    .optional()
    .describe('For a point with up to 1,000 labels, in the order reported'),
});
export type PointDetail = z.infer<typeof PointDetail>;

export const getPoint = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/runs/:id/profiling/:point',
  summary: 'Get one point of a run by its ID: the line over its labels, a histogram and percentiles',
  role: 'viewer',
  query: z.strictObject({
    trim: z.coerce
      .number()
      .min(0)
      .max(25)
      .default(0)
      .describe('Percent of values that the histogram drops at each end'),
  }),
  response: PointDetail,
  immutable: true,
});

export const getPointValues = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/runs/:id/profiling/:point/values',
  summary: "Get a point's values as reported, up to 100,000 at a time",
  role: 'viewer',
  query: PageQuery.pick({ cursor: true }),
  response: z.object({
    values: z.array(z.number()),
    labels: z.array(z.string()).describe('One for each value of a labeled point; otherwise empty'),
    nextCursor: z.string().optional(),
  }),
  immutable: true,
});
