import { z } from 'zod';
import { Provenance, Device, RunType, Variant } from '../run';
import { endpoint, pageOf, PageQuery } from './endpoint';
import { RunFilter } from './runs';

/** `failed` wins over `incomplete`. Only a plan run or module that ran to its end is `passed`. */
export const PlanState = z.enum(['passed', 'failed', 'incomplete']);
export type PlanState = z.infer<typeof PlanState>;

/** Of verdicts. A flaky case is in `passCount` too. */
export const VerdictCounts = z.object({
  passCount: z.int(),
  failCount: z.int(),
  skipCount: z.int(),
  flakyCount: z.int(),
});
export type VerdictCounts = z.infer<typeof VerdictCounts>;

export const PlanRunSummary = VerdictCounts.extend({
  id: z.string(),
  plan: z.string(),
  ...Variant.omit({ abi: true }).shape,
  ...Provenance.shape,
  type: RunType,
  state: PlanState,
  startedAt: z.iso.datetime(),
  receivedAt: z.iso.datetime().optional().describe("Only if that was before its start, by a host's wrong clock"),
  endedAt: z.iso.datetime().optional(),
  product: z.string(),
  build: z.string(),
  systemBuild: z.string(),
  testBuild: z.string(),
  hosts: z.array(z.string()).describe('The first 100'),
  deviceCount: z.int(),
  modulesTotal: z.int().describe('A module counts once for each variant, as in Tradefed'),
  modulesDone: z.int(),
  modulesFailed: z.int().optional().describe('A suite result does not say'),
  incomplete: z.string().optional().describe('Why it is not complete'),
  filtered: z.boolean().describe('It was asked for only a part of the plan'),
  attemptCount: z.int().describe('1, or more once it was retried'),
  categories: z.array(z.string()).describe('Of a suite result: TOT, OTA, SIGNED, PRESUBMIT, MANUAL'),
});
export type PlanRunSummary = z.infer<typeof PlanRunSummary>;

export const PlanInvocation = VerdictCounts.extend({
  uploadId: z.string(),
  attempt: z.int(),
  shard: z.object({ index: z.int(), count: z.int() }).optional(),
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime().optional(),
  host: z.string(),
  resultsFolder: Provenance.shape.resultsFolder,
  links: z.array(z.string()).describe('As uploaded, so not always http(s)'),
  superseded: z.boolean().describe('A retry has taken its place'),
});
export type PlanInvocation = z.infer<typeof PlanInvocation>;

export const PlanRunDetail = PlanRunSummary.extend({
  devices: z.array(Device),
  variants: z.array(Variant).describe('The columns of the matrix of modules'),
  invocations: z.array(PlanInvocation).describe('Its attempts, shards and uploads, oldest first: the last 1,000'),
});
export type PlanRunDetail = z.infer<typeof PlanRunDetail>;

export const PlanCell = VerdictCounts.extend({
  variant: z.int().describe("An index into the plan run's `variants`"),
  state: PlanState,
  incomplete: z.string().optional(),
  runIds: z.array(z.string()).describe('Newest first, without those that a retry superseded'),
});
export type PlanCell = z.infer<typeof PlanCell>;

export const PlanModule = z.object({
  module: z.string(),
  state: PlanState,
  cells: z.array(PlanCell).describe("Empty if a host's plan report names the module and its run has not arrived"),
});
export type PlanModule = z.infer<typeof PlanModule>;

export const PlanRunFilter = RunFilter.omit({ abi: true, passCount: true, failCount: true }).extend({
  plan: z.string().optional(),
  state: PlanState.optional(),
  category: z.string().optional(),
});
export type PlanRunFilter = z.infer<typeof PlanRunFilter>;

export const listPlans = endpoint({
  method: 'get',
  path: '/api/v1/plans',
  summary: 'List the plans by name, each with its newest plan run',
  role: 'viewer',
  query: PageQuery,
  response: pageOf(z.object({ name: z.string(), newest: PlanRunSummary })),
});

export const listPlanRuns = endpoint({
  method: 'get',
  path: '/api/v1/plan-runs',
  summary: 'List plan runs, newest first. Under `host`, `state` or `category`, a short page can still have a cursor.',
  role: 'viewer',
  query: PageQuery.extend(PlanRunFilter.shape),
  response: pageOf(PlanRunSummary),
});

export const getPlanRun = endpoint({
  method: 'get',
  path: '/api/v1/plan-runs/:id',
  summary: 'Get a plan run with its devices and attempts',
  role: 'viewer',
  response: PlanRunDetail,
});

export const listPlanModules = endpoint({
  method: 'get',
  path: '/api/v1/plan-runs/:id/modules',
  summary: "List the rows of a plan run's matrix of modules by variants: failed, then incomplete, then passed",
  role: 'viewer',
  query: PageQuery.extend({
    state: PlanState.optional().describe('`incomplete` also has the failed modules that did not finish'),
    search: z.string().optional().describe("Words that the module's name must hold"),
  }),
  response: pageOf(PlanModule).extend({ total: z.int() }),
});

export const getPlanBuild = endpoint({
  method: 'get',
  path: '/api/v1/plan-build',
  summary: "Get a build's matrix of modules by variants, over all its own runs of a plan",
  role: 'viewer',
  query: listPlanModules.query.extend({
    plan: z.string(),
    build: z.string(),
    product: z.string().optional(),
    brand: z.string().optional(),
  }),
  response: listPlanModules.response.extend({ planRuns: z.array(PlanRunSummary), variants: z.array(Variant) }),
});

export const GreenBuild = z.object({
  plan: z.string(),
  branch: z.string(),
  product: z.string().optional().describe('Absent on a branch that the lab named, whose products share their builds'),
  brand: z.string().optional(),
  build: z.string().optional().describe('The newest build that passed on every target; absent if no recent one did'),
  targets: z.array(
    z.object({
      target: z.string(),
      qualifier: Variant.shape.qualifier,
      newest: PlanRunSummary.describe('The plan run that decides its newest build, or a filtered one if none does'),
      green: PlanRunSummary.optional().describe('Its plan run of that build'),
    }),
  ),
});
export type GreenBuild = z.infer<typeof GreenBuild>;

export const listGreenBuilds = endpoint({
  method: 'get',
  path: '/api/v1/green-builds',
  summary: 'For each plan and product, or named branch, get the newest postsubmit build that is green on every target',
  role: 'viewer',
  query: z.strictObject({
    plan: z.string().optional(),
    branch: z.string().optional(),
    product: z.string().optional(),
    brand: z.string().optional(),
  }),
  response: z.object({ items: z.array(GreenBuild) }),
});
