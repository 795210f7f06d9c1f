import { z } from 'zod';
import { ProductScope } from '../product';
import { VariantFilter, Variant } from '../run';
import { endpoint, pageOf, PageQuery } from './endpoint';
import { IssueNote } from './known-issues';

export const Breakage = Variant.extend({
  case: z.string(),
  firstFailedBuild: z.string(),
  firstFailedAt: z.iso.datetime().describe("That build's earliest start"),
  lastPassedBuild: z.string().nullable().describe('Null if the case has never passed'),
  lastFailedBuild: z.string(),
  failedBuilds: z.int().describe('Builds that it has failed since it last passed'),
  runId: z.string().describe('The newest run in which it failed'),
  message: z.string().optional().describe('From that run, cut to 1,000 characters'),
  cluster: z.string().describe('The ID of its failure cluster'),
  isNew: z.boolean().describe("It began in its variant's newest build"),
  flaky: z.boolean().describe("The streak is plausible at the case's usual rate of failure"),
  labFault: z
    .boolean()
    .describe(
      'The failure says that the device was lost or the lab at fault, is one of many new ones in an incomplete run, or is on a suspect device',
    ),
  knownIssue: IssueNote.optional(),
  owner: z.string().optional(),
});
export type Breakage = z.infer<typeof Breakage>;

const VariantQuery = PageQuery.extend(VariantFilter.shape);

export const listBreakages = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/breakages',
  summary: "List a module's breakages by variant and case. Under a filter, a short page can still have a cursor.",
  role: 'viewer',
  query: VariantQuery.extend({
    product: ProductScope.shape.product,
    cluster: z.string().optional(),
    known: z.stringbool().optional().describe('Only those with a known issue, or only those without'),
  }),
  response: pageOf(Breakage),
});

export const Flakiness = z.object({
  flakeRate: z.number().describe('From 0 to 1: failures that went away again, over the verdicts considered'),
  flakes: z.int(),
  verdicts: z.int().describe('Up to the last 200 that were not skipped'),
  rise: z.object({ from: z.number(), to: z.number() }).optional().describe('The rates before and after a rise'),
});
export type Flakiness = z.infer<typeof Flakiness>;

export const CaseState = Variant.extend(Flakiness.shape).extend({
  status: z.enum(['passing', 'broken']),
  flaky: z.boolean().describe('The case has a flaky record'),
  lastPassedBuild: z.string().nullable(),
  breakage: Breakage.optional(),
});
export type CaseState = z.infer<typeof CaseState>;

export const listCaseStates = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/case-states',
  summary: "List a case's state on each variant on which it has passed or failed",
  role: 'viewer',
  query: PageQuery.extend({ name: z.string().default('') }),
  response: pageOf(CaseState),
});

export const FlakyCase = Variant.extend(Flakiness.shape).extend({ module: z.string(), case: z.string() });
export type FlakyCase = z.infer<typeof FlakyCase>;

export const listFlakyCases = endpoint({
  method: 'get',
  path: '/api/v1/flaky-cases',
  summary: 'List the 100 flakiest cases of one module, or of all, flakiest first',
  role: 'viewer',
  query: PageQuery.extend({ module: z.string().optional(), ...ProductScope.shape }),
  response: pageOf(FlakyCase),
});

const ClusterCounts = z.object({
  count: z.int().describe('Breakages'),
  knownCount: z.int(),
  example: z.object({ module: z.string(), case: z.string(), runId: z.string(), message: z.string().optional() }),
});

export const Cluster = ClusterCounts.extend({
  id: z.string(),
  reason: z.string().describe('With `*` for what varies, so it matches as the reason of a known issue. May be empty.'),
  site: z.string().optional().describe('Where a bare or generic message was thrown'),
  labFault: z.boolean(),
  moduleCount: z.int(),
});
export type Cluster = z.infer<typeof Cluster>;

export const listClusters = endpoint({
  method: 'get',
  path: '/api/v1/clusters',
  summary: 'List the breakages of one module, or of all, grouped by masked reason, largest first',
  role: 'viewer',
  query: PageQuery.extend({ module: z.string().optional(), ...ProductScope.shape }),
  response: pageOf(Cluster),
});

export const listClusterModules = endpoint({
  method: 'get',
  path: '/api/v1/clusters/:id/modules',
  summary: "List the modules in a cluster. Each one's breakages, filtered by `cluster`, are its members.",
  role: 'viewer',
  query: PageQuery.extend(ProductScope.shape),
  response: pageOf(ClusterCounts.extend({ module: z.string() })),
});
