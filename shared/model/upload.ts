import { z } from 'zod';
import { ResultCounts } from './cases';
import { LIMITS } from './limits';
import { CoverageTotals, RunType } from './run';
import { COMMIT_ID } from './sources';

export const ModuleName = z
  .string()
  .min(1, 'a module name cannot be empty')
  .refine((name) => name !== '.' && name !== '..', 'a module cannot be named "." or ".."')
  .refine(
    (name) => new TextEncoder().encode(name).length <= LIMITS.moduleNameBytes,
    'a module name has at most 1,000 bytes',
  );

/** Without a zone the time is UTC, so that it never depends on the server's. */
export const IsoTime = z.union([z.iso.datetime({ offset: true, local: true }), z.iso.date()], {
  error: 'expected an ISO 8601 time such as 2026-03-07T08:49:59Z (in a URL, write + as %2B)',
});

export function microsecondsOf(isoTime: string): number {
  const hasNoZone = /T[\d:.]+$/.test(isoTime);
  const subMilliseconds = /\.\d{3}(\d{1,3})/.exec(isoTime)?.[1] ?? '';
  return Date.parse(hasNoZone ? `${isoTime}Z` : isoTime) * 1000 + Number(subMilliseconds.padEnd(3, '0'));
}

export function isoTimeOf(microseconds: number): string {
  return new Date(Math.floor(microseconds / 1000)).toISOString();
}

function isTimeZone(name: string): boolean {
  // Intl takes CST for Chicago and BST for Dhaka.
  if (/^[a-z]{2}t$/i.test(name) && !/^gmt$/i.test(name)) return false;
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone: name }));
  } catch {
    return false;
  }
}

/** A value that a script read from a file can end in a line break, and a build ID would then be no number. */
const Label = z
  .string()
  .max(LIMITS.labelLength)
  .overwrite((text) => text.trim() || text);

/** They override what the file says. Strict, because a mistyped name would file the results in the wrong place. */
export const UploadParameters = z
  .strictObject({
    module: ModuleName.describe('the module that the results belong to'),
    branch: Label.describe('the branch of the device build'),
    target: Label.describe('the build target, such as aosp_arm64-userdebug'),
    abi: Label.describe('the ABI, such as arm64-v8a'),
    build: Label.describe("the device's build ID"),
    buildDate: IsoTime.describe('when the device build was made, which orders builds whose IDs have no order'),
    commit: Label.regex(COMMIT_ID, 'expected a Git commit ID').describe('the Git commit that the build was made from'),
    testBuild: Label.describe("the test suite's build ID"),
    host: Label.describe('the host that ran the tests'),
    type: RunType.describe('presubmit, postsubmit or local'),
    start: IsoTime.describe('when the run began, in ISO 8601'),
    plan: Label.describe('the plan that the runs belong to, such as vts'),
    link: z
      .url({ protocol: /^https?$/, error: 'expected an http(s) URL' })
      .max(2000)
      .describe('a link to the logs'),
    zone: z
      .string()
      .refine(isTimeZone, 'expected a time zone such as Europe/Berlin')
      .describe('the time zone of times that the file gives without one (default: UTC)'),
    repeats: z
      .enum(['distinct', 'retries'])
      .describe('what cases of one name are where the file does not say: distinct (the default) or retries'),
  })
  .partial();
export type UploadParameters = z.infer<typeof UploadParameters>;

/** How the raw bytes are to be read: a file by its content, or a host's protobuf message. */
export const UploadKind = z.enum(['file', 'host-report', 'suite-result']);
export type UploadKind = z.infer<typeof UploadKind>;

/** An upload of logs takes this parameter, and no other. */
export const SentParameters = UploadParameters.extend({
  logsOf: Label.optional().describe(
    'The ID of the upload whose logs this archive holds. It is deleted once it is read.',
  ),
});
export type SentParameters = z.infer<typeof SentParameters>;

export const UploadStatus = z.enum(['queued', 'ingested', 'rejected']);
export type UploadStatus = z.infer<typeof UploadStatus>;

export const Upload = z.object({
  id: z.string(),
  kind: UploadKind,
  status: UploadStatus,
  error: z.string().optional().describe('Why it was rejected or, while it is queued, why the last attempt failed'),
  fileName: z.string().optional(),
  bytes: z.int(),
  parameters: SentParameters,
  uploadedBy: z.string(),
  receivedAt: z.iso.datetime(),
  finishedAt: z.iso.datetime().optional(),
  counts: ResultCounts.optional(),
  coverage: CoverageTotals.optional(),
  runCount: z.int().optional(),
  projectCount: z.int().optional().describe("The Git projects of its build's manifest"),
  flakyCount: z.int().optional().describe('Cases that passed after a failure, if there are any'),
  runTypes: z.array(RunType).optional().describe('The types of its runs. Only postsubmit runs change counts.'),
  runs: z
    .array(z.object({ module: z.string(), id: z.string() }))
    .optional()
    .describe('The first 100'),
  plans: z
    .array(z.object({ name: z.string(), id: z.string() }))
    .optional()
    .describe('The first 100'),
  files: z
    .object({
      read: z.array(z.string()).describe('The first 100'),
      readCount: z.int(),
      passedOver: z.int().describe('Logs, twins of what was read, and files of no known format'),
    })
    .optional(),
  logs: z
    .object({ uncutCount: z.int().describe('Failures that have no log of their own') })
    .optional()
    .describe('Set once logs have been sent after it'),
  warnings: z.array(z.string()).optional().describe('Parts that were left out, and why'),
});
export type Upload = z.infer<typeof Upload>;
