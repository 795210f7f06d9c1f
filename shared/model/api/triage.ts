import { z } from 'zod';
import { ProductScope } from '../product';
import { Variant } from '../run';
import { endpoint, pageOf, PageQuery } from './endpoint';
import { IssueNote, KnownIssueDraft } from './known-issues';

export const TriageState = z
  .enum(['new', 'known', 'waived'])
  .describe('`new` while any failure has no known issue, and `waived` once each has a waiver');
export type TriageState = z.infer<typeof TriageState>;

const counts = {
  count: z.int().describe('Breakages'),
  cases: z.int().describe('A case counts once, on however many variants it fails'),
};

export const QueueRow = z.object({
  id: z.string().describe("The cluster's"),
  reason: z.string(),
  site: z.string().optional().describe('Where a bare or generic message was thrown'),
  state: TriageState,
  ...counts,
  newCases: z.int().describe('Those without a known issue'),
  modules: z.array(z.object({ module: z.string(), cases: z.int() })).describe('Largest first'),
  products: z.array(z.string()),
  owners: z.array(z.string()),
  unownedCases: z.int(),
  assigned: z.object({ by: z.string(), at: z.iso.datetime() }).optional().describe('Set if it was assigned by hand'),
  since: z.iso.datetime().describe('The start of the earliest build in which one of its breakages began'),
  example: z
    .object({
      module: z.string(),
      case: z.string(),
      firstFailedBuild: z.string(),
      lastPassedBuild: z.string().nullable(),
    })
    .describe('Its oldest breakage'),
  flaky: z.boolean().describe('Flakiness explains all of its breakages'),
  labFault: z.boolean(),
  knownIssues: z.array(IssueNote).describe('Up to five of those that cover it'),
});
export type QueueRow = z.infer<typeof QueueRow>;

export const QueueOrder = z.enum(['size', 'newest', 'oldest']);

export const QueueFilter = ProductScope.extend({
  owner: z.string().optional().describe("Only this owner's failures"),
  whose: z.enum(['mine', 'unowned']).optional(),
  state: TriageState.optional(),
  cluster: z.string().optional(),
  minCases: z.coerce.number().optional(),
  minDays: z.coerce.number().optional().describe('Only clusters that are at least this old'),
  maxDays: z.coerce.number().optional(),
  order: QueueOrder.default('size'),
});
export type QueueFilter = z.infer<typeof QueueFilter>;

export const listQueue = endpoint({
  method: 'get',
  path: '/api/v1/triage',
  summary: 'List the open failures, a row for each cluster, with their owners, ages and known issues as they are now',
  role: 'viewer',
  query: PageQuery.extend(QueueFilter.shape),
  response: pageOf(QueueRow),
});

export const getIssueDraft = endpoint({
  method: 'get',
  path: '/api/v1/clusters/:id/known-issue-draft',
  summary: 'Get the known issue that would cover this cluster and nothing else, ready to post',
  role: 'viewer',
  response: KnownIssueDraft,
});

export const IssuePreview = z.object({
  ...counts,
  moduleCount: z.int(),
  clusterCount: z.int(),
  items: z
    .array(Variant.extend({ module: z.string(), case: z.string(), message: z.string().optional() }))
    .describe('The first 20 breakages'),
});
export type IssuePreview = z.infer<typeof IssuePreview>;

export const previewKnownIssue = endpoint({
  method: 'post',
  path: '/api/v1/known-issues/preview',
  summary: 'Count the breakages that a draft would cover. It stores nothing.',
  role: 'triager',
  body: KnownIssueDraft,
  response: IssuePreview,
});

export const listIssueCounts = endpoint({
  method: 'get',
  path: '/api/v1/known-issue-counts',
  summary: 'Count the breakages that each known issue covers now. One that covers none is left out.',
  role: 'viewer',
  query: PageQuery,
  response: pageOf(z.object({ id: z.string(), ...counts })),
});

const numericId = z
  .string()
  .trim()
  .regex(/^\d{1,18}$/, 'expected a number');

export const Tracker = z
  .strictObject({
    type: z.enum(['jira', 'github', 'gitlab', 'redmine', 'template']),
    url: z
      .url({ protocol: /^https?$/, error: 'expected an http or https address' })
      .max(1000)
      .refine((url) => !/^https?:\/\/[^/?#]*@/i.test(url), 'expected no user name or password, since all can read it')
      .describe("Jira's base address; a repository's or project's address; or one with {title} and {description}"),
    projectId: numericId.optional().describe("Jira's `pid`"),
    issueTypeId: numericId.optional().describe("Jira's `issuetype`"),
    maxUrlLength: z.int().min(2000).max(32_000).optional(),
  })
  .refine(({ type, projectId }) => type !== 'jira' || projectId, { path: ['projectId'], error: 'Jira needs one' })
  .refine(({ type, issueTypeId }) => type !== 'jira' || issueTypeId, { path: ['issueTypeId'], error: 'Jira needs one' })
  .refine(({ type, url }) => type !== 'template' || /\{(title|description)\}/.test(url), {
    path: ['url'],
    error: 'expected {title} or {description} in it',
  });
export type Tracker = z.infer<typeof Tracker>;

export const getTracker = endpoint({
  method: 'get',
  path: '/api/v1/tracker',
  summary: "Get the lab's bug tracker",
  role: 'viewer',
  response: z.object({ tracker: Tracker.optional() }),
});

export const putTracker = endpoint({
  method: 'put',
  path: '/api/v1/tracker',
  summary: "Set the lab's bug tracker. The server never calls it.",
  role: 'administrator',
  body: Tracker,
});

export const deleteTracker = endpoint({
  method: 'delete',
  path: '/api/v1/tracker',
  summary: "Forget the lab's bug tracker",
  role: 'administrator',
});

export const Bug = z.object({
  title: z.string(),
  description: z.string(),
  url: z.string().optional().describe("Opens the tracker's form with both filled in. Absent without a tracker."),
});
export type Bug = z.infer<typeof Bug>;

export const getBug = endpoint({
  method: 'get',
  path: '/api/v1/clusters/:id/bug',
  summary: 'Get the text of a bug about a cluster, and the address that files it',
  role: 'viewer',
  query: z.strictObject({
    base: z
      .url({ protocol: /^https?$/ })
      .max(300)
      .optional()
      .describe("This dashboard's address, if VTS_PUBLIC_URL is not set"),
  }),
  response: Bug,
});
