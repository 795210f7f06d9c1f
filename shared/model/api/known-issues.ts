import { z } from 'zod';
import { LIMITS } from '../limits';
import { endpoint, pageOf, PageQuery } from './endpoint';
import { ClusterId } from './owners';

const pattern = (maxLength: number) => z.string().trim().min(1).max(maxLength).optional();

/** Every pattern that is given must match. `*` stands for any text, and `\*` for a star. */
export const IssuePatterns = z.object({
  cluster: ClusterId.optional().describe('Only the failures that are, or would be, in this cluster'),
  module: pattern(2 * LIMITS.moduleNameBytes),
  case: pattern(2 * LIMITS.caseNameBytes),
  branch: pattern(2 * LIMITS.labelLength),
  target: pattern(2 * LIMITS.labelLength),
  abi: pattern(2 * LIMITS.labelLength),
  suite: pattern(2 * LIMITS.labelLength),
  brand: pattern(2 * LIMITS.labelLength),
  keys: pattern(2 * LIMITS.labelLength),
  reason: pattern(2000).describe("Matches anywhere in the failure's message. A cluster's reason is such a pattern."),
});
export type IssuePatterns = z.infer<typeof IssuePatterns>;

/** The pattern that matches just this text. */
export function literalPattern(text: string): string {
  return text.replace(/\\(?=[\\*])|\*/g, '\\$&');
}

const IssueFields = IssuePatterns.extend({
  note: z.string().max(4000).default(''),
  link: z
    .url({ protocol: /^https?$/, error: 'expected an http or https address' })
    .max(2000)
    .optional(),
  expiresAt: z.iso.datetime({ offset: true }).optional(),
  waiver: z.boolean().optional().describe('Accepted for release. Only an administrator grants, edits or deletes one.'),
  product: pattern(2 * LIMITS.labelLength).describe('Only on these products: patterns, between commas'),
  suiteVersion: pattern(2 * LIMITS.labelLength).describe('Only in these suite versions: patterns, between commas'),
});

export const KnownIssueDraft = IssueFields.strict()
  .refine(
    (issue) => IssuePatterns.keyof().options.some((field) => /[^*\s]/.test(issue[field] ?? '')),
    'expected a cluster, module, case, branch, target, abi or reason, since the issue would silence every failure',
  )
  .refine(({ waiver, link }) => !waiver || link, { path: ['link'], error: 'expected the address of the bug to waive' });
export type KnownIssueDraft = z.infer<typeof KnownIssueDraft>;

export const KnownIssue = IssueFields.extend({
  id: z.string(),
  author: z.string(),
  createdAt: z.iso.datetime(),
  status: z.enum(['active', 'expired', 'fixed']).describe('`fixed` once every case that it covered has been'),
  fixedAt: z.iso.datetime().optional(),
  grantedBy: z.string().optional().describe('Who made it a waiver'),
  grantedAt: z.iso.datetime().optional(),
  history: z
    .array(
      z.object({
        at: z.iso.datetime(),
        by: z.string().optional().describe('Absent for the alert job'),
        action: z.enum(['edited', 'fixed', 'reopened']),
        fields: z
          .array(z.object({ field: z.string(), from: z.string().optional(), to: z.string().optional() }))
          .optional(),
      }),
    )
    .optional()
    .describe('Its last 50 changes, oldest first'),
});
export type KnownIssue = z.infer<typeof KnownIssue>;

/** What is shown beside a failure. */
export const IssueNote = KnownIssue.pick({
  id: true,
  note: true,
  link: true,
  author: true,
  waiver: true,
  grantedBy: true,
  grantedAt: true,
});
export type IssueNote = z.infer<typeof IssueNote>;

export const listKnownIssues = endpoint({
  method: 'get',
  path: '/api/v1/known-issues',
  summary: 'List the known issues, newest first. Under a filter, a short page can still have a cursor.',
  role: 'viewer',
  query: PageQuery.extend({
    module: z.string().optional().describe('Only those that can match in this module'),
    status: KnownIssue.shape.status.optional(),
  }),
  response: pageOf(KnownIssue),
});

export const createKnownIssue = endpoint({
  method: 'post',
  path: '/api/v1/known-issues',
  summary: 'Record a known issue, which silences the failures that it matches, or grant a waiver',
  role: 'triager',
  body: KnownIssueDraft,
  response: KnownIssue,
  status: 201,
});

export const getKnownIssue = endpoint({
  method: 'get',
  path: '/api/v1/known-issues/:id',
  summary: 'Get a known issue',
  role: 'viewer',
  response: KnownIssue,
});

export const putKnownIssue = endpoint({
  method: 'put',
  path: '/api/v1/known-issues/:id',
  summary: "Replace a known issue's patterns, note, link and expiry",
  role: 'triager',
  body: KnownIssueDraft,
  response: KnownIssue,
});

const editableFields = Object.entries(IssueFields.shape).map(([name, field]) => [name, field.unwrap().nullish()]);

export const editKnownIssue = endpoint({
  method: 'patch',
  path: '/api/v1/known-issues/:id',
  summary: 'Change some fields of a known issue. What is left out stays as it is, and null removes a field.',
  role: 'triager',
  body: z.strictObject(
    Object.fromEntries(editableFields) as {
      [Name in keyof KnownIssueDraft]-?: z.ZodOptional<
        z.ZodType<KnownIssueDraft[Name] | null, KnownIssueDraft[Name] | null>
      >;
    },
  ),
  response: KnownIssue,
});

export const reopenKnownIssue = endpoint({
  method: 'post',
  path: '/api/v1/known-issues/:id/reopen',
  summary: 'Make a fixed or expired issue active again. It then covers the failures that have come back.',
  role: 'triager',
  response: KnownIssue,
});

export const deleteKnownIssue = endpoint({
  method: 'delete',
  path: '/api/v1/known-issues/:id',
  summary: 'Delete a known issue',
  role: 'triager',
});
