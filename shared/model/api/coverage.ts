import { z } from 'zod';
import { HalCoverage } from '../measurements';
import { VariantFilter, CoverageTotals, Variant } from '../run';
import { endpoint, pageOf, PageQuery } from './endpoint';

export const CoverageBuild = CoverageTotals.extend({
  build: z.string(),
  runId: z.string().describe("The build's run that covered the most lines"),
  runCount: z.int().describe('The runs that the totals add up, each line counting once'),
  startedAt: z.iso.datetime(),
  partial: z
    .boolean()
    .describe('It has an incomplete run, or fewer shards than the builds before it, so it never counts as a fall'),
});
export type CoverageBuild = z.infer<typeof CoverageBuild>;

export const CoverageTrend = Variant.extend({ builds: z.array(CoverageBuild).describe('Oldest first') });
export type CoverageTrend = z.infer<typeof CoverageTrend>;

export const listCoverageTrends = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/coverage',
  summary: "List a module's line coverage by build, one trend for each variant, without excluded files",
  role: 'viewer',
  query: PageQuery.extend({
    ...VariantFilter.shape,
    builds: PageQuery.shape.limit.describe('How many of the newest builds'),
  }),
  response: pageOf(CoverageTrend),
});

export const Exclusions = z.strictObject({
  patterns: z
    .array(
      z
        .string()
        .trim()
        .min(1)
        .max(300)
        // Matching takes time to the power of their number.
        .refine((pattern) => (pattern.match(/\*+/g) ?? []).length <= 4, 'expected at most 4 wildcards'),
    )
    .max(200)
    .describe('As in .gitignore, against paths with their project in front'),
});
export type Exclusions = z.infer<typeof Exclusions>;

export const getExclusions = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/coverage/exclusions',
  summary: "Get the patterns of files that a module's coverage leaves out",
  role: 'viewer',
  response: Exclusions,
});

export const setExclusions = endpoint({
  method: 'put',
  path: '/api/v1/tests/:module/coverage/exclusions',
  summary: "Replace the patterns of files that a module's coverage leaves out, in past runs too",
  role: 'administrator',
  body: Exclusions,
  response: Exclusions,
});

const scope = z
  .enum(['build', 'run'])
  .default('build')
  .describe("`build` adds up the runs of the run's build and variant, such as its shards; `run` is the run alone");
export type CoverageScope = z.infer<typeof scope>;

export const CoverageEntry = CoverageTotals.extend({
  type: z.enum(['folder', 'file']),
  path: z.string().describe('From the root, with the project in front'),
  excluded: z.boolean().describe('An excluded entry shows its own counts, and adds nothing to those of its folder'),
});
export type CoverageEntry = z.infer<typeof CoverageEntry>;

export const listCoverage = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/runs/:id/coverage',
  summary: "List one folder of a build's coverage, folders first. A chain of folders with nothing else is one entry.",
  role: 'viewer',
  query: PageQuery.extend({
    scope,
    folder: z.string().default(''),
    flat: z.stringbool().default(false).describe('true lists every file below the folder instead'),
  }),
  response: pageOf(CoverageEntry).extend({
    totals: CoverageTotals.describe('Of the folder'),
    runCount: z.int().describe('The runs that were added up'),
  }),
});

const FileQuery = z.strictObject({ path: z.string(), scope });

export const CoverageFile = z.object({
  path: z.string(),
  project: z.string(),
  revision: z.string(),
  lines: z.array(z.int()).describe('The executable lines, ascending from 1'),
  hits: z.array(z.number()).describe('How often each of `lines` ran'),
});
export type CoverageFile = z.infer<typeof CoverageFile>;

export const getCoverageFile = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/runs/:id/coverage/file',
  summary: 'Get the line counts of one file of a build',
  role: 'viewer',
  query: FileQuery,
  response: CoverageFile,
});

export const SourceText = z.object({
  text: z.string().optional(),
  revision: z
    .string()
    .optional()
    .describe('Absent when the text is the current one, which may differ from that measured'),
  unavailable: z.string().optional().describe('Why there is no text'),
});
export type SourceText = z.infer<typeof SourceText>;

export const getCoverageSource = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/runs/:id/coverage/source',
  summary: 'Get the text of one covered file from the configured source',
  role: 'viewer',
  query: FileQuery,
  response: SourceText,
});

const LineRanges = z.array(z.tuple([z.int(), z.int()])).describe('First and last line of each stretch');

export const FileDifference = z.object({
  path: z.string(),
  base: CoverageTotals.omit({ files: true }).optional().describe('Absent when only the other run has the file'),
  head: CoverageTotals.omit({ files: true }).optional(),
  edited: z.boolean().describe('The executable lines differ, so one number may not mean the same line in both runs'),
  lost: LineRanges,
  gained: LineRanges,
});
export type FileDifference = z.infer<typeof FileDifference>;

export const compareCoverage = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/runs/:id/coverage/diff',
  summary: 'List the lines that a build lost and gained against another, largest net loss first',
  role: 'viewer',
  query: PageQuery.extend({
    scope,
    base: z.string().describe('The ID of a run of the other build. Two runs of one build are compared as runs.'),
  }),
  response: pageOf(FileDifference).extend({ base: CoverageTotals, head: CoverageTotals }),
});

export const exportLcov = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/runs/:id/coverage/lcov',
  summary: "Download a build's line coverage as LCOV, without excluded files",
  role: 'viewer',
  query: z.strictObject({ scope }),
  response: 'text/plain',
});

const HalCoveragePage = pageOf(HalCoverage).extend({ apis: z.int(), covered: z.int() });

export const getRunHalCoverage = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/runs/:id/hal-coverage',
  summary: 'List the HAL APIs that a run called, by interface',
  role: 'viewer',
  query: PageQuery,
  response: HalCoveragePage,
  immutable: true,
});

export const getPlanHalCoverage = endpoint({
  method: 'get',
  path: '/api/v1/plan-runs/:id/hal-coverage',
  summary: 'List the HAL APIs that the runs of a plan run called, by interface, out of all that the plan names',
  role: 'viewer',
  query: PageQuery,
  response: HalCoveragePage,
});
