import { z } from 'zod';
import { Verdict } from '../cases';
import { PerformanceDifference } from '../measurements';
import { RunType, Variant } from '../run';
import { endpoint, pageOf, PageQuery } from './endpoint';
import { IssueNote } from './known-issues';

/** `missing`: the base has the case and the head lacks it, or the base ran it and the head skipped it. */
export const Change = z.enum(['newlyFailing', 'fixed', 'stillFailing', 'added', 'missing']);
export type Change = z.infer<typeof Change>;

export const ChangeCounts = z.record(Change, z.int());
export type ChangeCounts = z.infer<typeof ChangeCounts>;

const NAMED_RUNS = /^(build|plan-run|run|upload):./s;
const EXPECTED = 'expected build:ID, plan-run:ID, upload:ID or run:ID';

export const HeadReference = z
  .string()
  .regex(NAMED_RUNS, EXPECTED)
  .describe('build:ID, plan-run:ID, upload:ID (or several IDs, with commas), or run:ID together with `module`');

export const BaseReference = z
  .string()
  .refine((text) => text === 'latest' || NAMED_RUNS.test(text), `${EXPECTED}, or latest`)
  .describe("As `head`, or `latest`: for each module and variant, the newest postsubmit build before the head's");

/** People type a build's ID alone. The other references, such as `plan-run:ID`, pass as they are. */
export const referenceOf = (text: string) => (NAMED_RUNS.test(text) ? text : `build:${text}`);
export const baseReferenceOf = (text: string) => (text === 'latest' ? text : referenceOf(text));

export const CompareQuery = z.strictObject({
  head: HeadReference,
  base: BaseReference.default('latest'),
  module: z.string().optional().describe('only this module'),
  branch: z.string().optional().describe('only this branch'),
  target: z.string().optional().describe('only this target'),
  abi: z.string().optional().describe('only this ABI'),
  suite: z.string().optional().describe('only this suite, such as CTS'),
  brand: z.string().optional().describe('only this brand'),
  keys: z.string().optional().describe('only a head with these keys, such as release-keys'),
  baseBranch: z.string().optional().describe("the base's branch, if it is not the head's"),
  baseTarget: z.string().optional().describe("the base's target, if it is not the head's"),
});
export type CompareQuery = z.infer<typeof CompareQuery>;

export const ComparedSide = Variant.extend({
  build: z.string(),
  runId: z.string().describe('The newest of its runs'),
  incomplete: z.string().optional(),
  filtered: z.boolean(),
});
export type ComparedSide = z.infer<typeof ComparedSide>;

export const ComparedModule = Variant.extend({
  module: z.string(),
  counts: ChangeCounts,
  base: ComparedSide.optional(),
  head: ComparedSide.optional(),
});
export type ComparedModule = z.infer<typeof ComparedModule>;

export const Comparison = pageOf(ComparedModule).extend({
  counts: ChangeCounts.describe('Over all modules, not only those of this page'),
  baseBuilds: z.array(z.string()).describe('The first 100. With `latest`, modules can have different ones.'),
  moduleCount: z.int().describe('Pairs of a module and a variant that were compared, the unchanged included'),
});
export type Comparison = z.infer<typeof Comparison>;

export const compare = endpoint({
  method: 'get',
  path: '/api/v1/compare',
  summary: 'Count what changed between two runs, builds, plan runs or uploads, and list the modules, worst first',
  role: 'viewer',
  query: PageQuery.extend(CompareQuery.shape),
  response: Comparison,
});

export const ChangedCase = Variant.extend({
  module: z.string(),
  case: z.string(),
  change: Change,
  baseVerdict: Verdict.optional(),
  headVerdict: Verdict.optional(),
  runId: z.string().describe('The run to open: that of the head which decided the verdict, or else that of the base'),
  message: z.string().optional().describe('The start of the failure message in that run'),
  knownIssue: IssueNote.optional().describe('The known issue or waiver that covers its failure in the head'),
});
export type ChangedCase = z.infer<typeof ChangedCase>;

export const listChangedCases = endpoint({
  method: 'get',
  path: '/api/v1/compare/cases',
  summary: 'List the cases with one kind of change, by module, variant and name',
  role: 'viewer',
  query: PageQuery.extend(CompareQuery.shape).extend({ change: Change.default('newlyFailing') }),
  response: pageOf(ChangedCase),
});

export const listPerformanceDifferences = endpoint({
  method: 'get',
  path: '/api/v1/compare/performance',
  summary: 'List the series that differ between the base and the head, regressions first',
  role: 'viewer',
  query: PageQuery.extend(CompareQuery.shape).extend({
    unknown: z
      .stringbool()
      .optional()
      .describe('true adds the series that do not say which way is worse, taking a rise as worse'),
  }),
  response: pageOf(PerformanceDifference).extend({ total: z.int() }),
});

export const Build = z.object({
  build: z.string().describe("The device's build or, where the runs name none, the test build"),
  branch: z.string(),
  target: z.string(),
  type: RunType,
  startedAt: z.iso.datetime().describe('The start of one of its runs'),
});
export type Build = z.infer<typeof Build>;

export const listBuilds = endpoint({
  method: 'get',
  path: '/api/v1/builds',
  summary:
    'List builds by target, the last tested first. A short page can have a cursor; a later one can repeat a build.',
  role: 'viewer',
  query: PageQuery.extend({
    module: z.string().optional(),
    branch: z.string().optional(),
    target: z.string().optional(),
    type: RunType.optional(),
  }),
  response: pageOf(Build),
});
