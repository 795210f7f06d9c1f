import { z } from 'zod';
import { LIMITS } from '../limits';
import { Provenance } from '../run';
import { endpoint, pageOf, PageQuery } from './endpoint';
import { IssueNote } from './known-issues';

const label = z.string().trim().min(1).max(LIMITS.labelLength);

export const RequiredPlan = z.strictObject({
  plan: label,
  minVersion: label.regex(/\d/, 'expected a version such as 14_r3').optional().describe('The oldest that counts'),
  userdebug: z.boolean().optional().describe("A run on the build's userdebug twin counts too, as STS needs"),
});
export type RequiredPlan = z.infer<typeof RequiredPlan>;

export const Requirements = z.strictObject({
  rules: z
    .array(
      z.strictObject({
        product: label.describe('A pattern, in which `*` is any text. Every rule that matches applies.'),
        brand: label.optional().describe('A pattern'),
        plans: z.array(RequiredPlan).min(1).max(50),
      }),
    )
    .max(200),
});
export type Requirements = z.infer<typeof Requirements>;

export const BuildRef = z.object({
  product: label,
  brand: z.string().optional().describe('Needed only where two brands share the name of the product and the build'),
  build: label,
});
export type BuildRef = z.infer<typeof BuildRef>;

export const Blocker = z.object({
  kind: z.enum(['missing-plan', 'unfinished', 'failure', 'mismatch']),
  plan: z.string().describe('Empty where nothing says which plans are required'),
  count: z.int().optional().describe('Of failures without a waiver, or of modules that are not done'),
  text: z.string(),
});
export type Blocker = z.infer<typeof Blocker>;

/** A case that fails on several ABIs counts once. */
export const FailureCounts = z.object({
  atFirst: z.int().describe('Failed in some attempt: the sum of the other three'),
  recovered: z.int(),
  waived: z.int(),
  left: z.int(),
});

export const PlanVerdict = z.object({
  plan: z.string(),
  required: z.boolean(),
  blockers: z.array(Blocker).describe('What would block the build if the plan were required'),
  suiteVersion: z.string().optional(),
  attemptCount: z.int(),
  modulesDone: z.int(),
  modulesTotal: z.int(),
  failures: FailureCounts,
});
export type PlanVerdict = z.infer<typeof PlanVerdict>;

export const CountedAttempt = z.object({
  planRunId: z.string(),
  startedAt: z.iso.datetime(),
  host: z.string(),
  resultsFolder: Provenance.shape.resultsFolder,
  filtered: z.boolean(),
  failing: z.int().describe('The cases that stood failed after it, waived or not'),
  modulesLeft: z.int(),
});
export type CountedAttempt = z.infer<typeof CountedAttempt>;

export const PlanDetail = PlanVerdict.extend({
  ...RequiredPlan.omit({ plan: true }).shape,
  suite: z.string().optional(),
  attempts: z.array(CountedAttempt).describe('Those that count, oldest first: the last 100'),
  retry: CountedAttempt.optional().describe('The attempt to retry: the newest of the whole plan'),
  subplan: z.string().optional().describe('The name of the subplan that the plan run of `retry` gives'),
  unfinished: z.array(z.object({ module: z.string(), abi: z.string(), reason: z.string() })).describe('The first 100'),
  uncounted: z
    .array(z.object({ planRunId: z.string(), startedAt: z.iso.datetime(), reason: z.string() }))
    .describe('Plan runs that do not count: the last 100'),
});
export type PlanDetail = z.infer<typeof PlanDetail>;

export const BuildVerdict = BuildRef.extend({
  ready: z.boolean(),
  summary: z.string().describe('The verdict in a sentence'),
  blockers: z.array(Blocker),
  requirements: z.enum(['set', 'inferred', 'none']).describe("`inferred` from the product's recent builds"),
  testedAt: z.iso.datetime().optional().describe('When its newest plan run ended; absent if it has none'),
  plans: z.array(PlanVerdict),
});
export type BuildVerdict = z.infer<typeof BuildVerdict>;

export const Readiness = BuildVerdict.extend({
  ...Provenance.pick({ fingerprint: true, vendorFingerprint: true, securityPatch: true, baseOs: true }).shape,
  plans: z.array(PlanDetail),
});
export type Readiness = z.infer<typeof Readiness>;

export const OpenFailure = z.object({
  plan: z.string(),
  module: z.string(),
  case: z.string(),
  abis: z.array(z.string()),
  runId: z.string().describe('The last run in which it failed'),
  suiteVersion: z.string().optional(),
  message: z.string().optional(),
  cause: z.string().describe('The message, with `*` for what varies'),
  failedAttempts: z.int(),
  attempts: z.int().describe('Those that had the case'),
  lastPassedBuild: z
    .string()
    .nullish()
    .describe('On this product, up to this build. Null if it never passed; absent until the alert job knows.'),
  waived: z.boolean().describe('On every ABI'),
  knownIssue: IssueNote.optional(),
  groupSize: z.int().describe('The rows of this list with its cause, or its module'),
});
export type OpenFailure = z.infer<typeof OpenFailure>;

export const FailureQuery = PageQuery.extend({
  search: z.string().optional().describe('Words that the module, case or message must hold'),
  group: z.enum(['cause', 'module']).default('cause').describe('The largest group comes first'),
  state: z.enum(['left', 'waived']).optional(),
});
export type FailureQuery = z.infer<typeof FailureQuery>;

export const FailurePage = pageOf(OpenFailure).extend({
  left: z.int().describe('Of those that match the search'),
  waived: z.int(),
  unlisted: z.int().describe('Failures past the limit, or of which only a total was uploaded'),
});
export type FailurePage = z.infer<typeof FailurePage>;

export const getRequirements = endpoint({
  method: 'get',
  path: '/api/v1/requirements',
  summary: 'Get the plans that each product requires',
  role: 'viewer',
  response: Requirements,
});

export const putRequirements = endpoint({
  method: 'put',
  path: '/api/v1/requirements',
  summary: 'Replace the requirements',
  role: 'administrator',
  body: Requirements,
  response: Requirements,
});

export const getReadiness = endpoint({
  method: 'get',
  path: '/api/v1/readiness',
  summary: 'Say whether a build is ready, and what blocks it',
  role: 'viewer',
  query: BuildRef.strict(),
  response: Readiness,
});

export const listVerdicts = endpoint({
  method: 'get',
  path: '/api/v1/readiness/builds',
  summary: 'List the postsubmit builds that have plan runs, with their verdicts. A short page can still have a cursor.',
  role: 'viewer',
  query: PageQuery.extend(BuildRef.partial().shape),
  response: pageOf(BuildVerdict),
});

export const listBuildFailures = endpoint({
  method: 'get',
  path: '/api/v1/readiness/failures',
  summary: "List the failures that stand in a build's required plans, or in one plan",
  role: 'viewer',
  query: FailureQuery.extend({ ...BuildRef.shape, plan: z.string().optional() }),
  response: FailurePage,
});

export const listPlanRunFailures = endpoint({
  method: 'get',
  path: '/api/v1/plan-runs/:id/failures',
  summary: 'List the failures that stand in a plan run',
  role: 'viewer',
  query: FailureQuery,
  response: FailurePage,
});

export const getSubplan = endpoint({
  method: 'get',
  path: '/api/v1/plan-runs/:id/subplan',
  summary: "Download a Tradefed subplan of what is left to run of this plan on the plan run's build",
  role: 'viewer',
  response: 'application/xml',
});
