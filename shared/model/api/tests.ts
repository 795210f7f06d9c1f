import { z } from 'zod';
import { ProductScope } from '../product';
import { RunType, Variant } from '../run';
import { endpoint, pageOf, PageQuery } from './endpoint';

/** A build that has failures and is also incomplete is `failed`. */
export const BuildStatus = z.enum(['passed', 'failed', 'incomplete', 'skipped']);
export type BuildStatus = z.infer<typeof BuildStatus>;

const Standing = z.object({
  passCount: z.int().describe('Cases whose newest verdict other than skipped is passed or flaky'),
  failCount: z.int().describe('Breakages'),
  knownCount: z.int().describe('Breakages that a known issue covers'),
  newCount: z.int().describe("Breakages that began in their variant's newest build, and are not known"),
  flakyCount: z.int().describe('Cases with a flaky record'),
  lastRunAt: z.iso.datetime().optional().describe('The newest start of a postsubmit run'),
});

/** Of the variants that have only local or presubmit runs, each by its newest run. */
export const Uncounted = z.object({
  types: z.array(RunType),
  variantCount: z.int(),
  failCount: z.int().describe('Cases that failed in those runs'),
  lastRunAt: z.iso.datetime(),
  selfBuilt: z.boolean().describe('Some are local runs of an `eng.*` build'),
});
export type Uncounted = z.infer<typeof Uncounted>;

export const TestSummary = Standing.extend({
  name: z.string(),
  variantCount: z.int(),
  withoutPostsubmit: Uncounted.optional().describe('The variants that have only local or presubmit runs'),
  incomplete: z.boolean().describe("Some variant's newest build did not run to its end, or lost its device"),
  stale: z.boolean().describe('By its own rhythm, the module should have run again by now'),
  recentBuilds: z
    .array(z.object({ build: z.string().describe('Cut to 40 characters'), status: BuildStatus, failCount: z.int() }))
    .describe('Up to 20 device builds of one branch, oldest first, with the breakages on that branch after each'),
  recentBranch: z
    .string()
    .optional()
    .describe('If there are several: the branch with the most breakages, or else the newest run. Cut to 40 characters'),
});
export type TestSummary = z.infer<typeof TestSummary>;

export const listTests = endpoint({
  method: 'get',
  path: '/api/v1/tests',
  summary: 'List the modules by name, with their counts as of the last alert job',
  role: 'viewer',
  query: PageQuery.extend(ProductScope.shape),
  response: pageOf(TestSummary),
});

export const Product = z.object({ product: z.string(), brand: z.string().optional() });
export type Product = z.infer<typeof Product>;

export const listProducts = endpoint({
  method: 'get',
  path: '/api/v1/products',
  summary: 'List the products that have postsubmit runs, as of the last alert job',
  role: 'viewer',
  query: PageQuery,
  response: pageOf(Product),
});

export const getTest = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module',
  summary: "Get a module's counts over all its variants",
  role: 'viewer',
  response: TestSummary,
});

export const VariantSummary = Variant.extend(Standing.shape).extend({
  build: z.string().describe('The newest'),
  labFault: z.string().optional().describe('Why the newest build is incomplete, or how it lost its device'),
  retired: z.boolean().describe('The module has long gone on without it, so it is in no count'),
});
export type VariantSummary = z.infer<typeof VariantSummary>;

export const listVariants = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/variants',
  summary: 'List the variants on which a module has postsubmit runs',
  role: 'viewer',
  query: PageQuery,
  response: pageOf(VariantSummary),
});
