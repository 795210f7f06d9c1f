import { z } from 'zod';
import { endpoint, pageOf, PageQuery } from './endpoint';

const BuildReference = z
  .string()
  .regex(/^build:./s, 'expected build:ID')
  .describe('build:ID');

const Range = z.strictObject({
  base: BuildReference,
  head: BuildReference,
  branch: z.string().optional().describe('Leaves out what was uploaded for another branch'),
  target: z.string().optional().describe('Leaves out what was uploaded for another target'),
});
export type Range = z.infer<typeof Range>;

const Failure = z
  .object({ module: z.string(), run: z.string().describe("The run's ID"), name: z.string().describe("The case's") })
  .partial();
export type Failure = z.infer<typeof Failure>;

export const ChangedProject = z.object({
  path: z.string(),
  name: z.string(),
  from: z.string().nullable().describe('Null if the project was added'),
  to: z.string().nullable().describe('Null if the project was removed'),
  logUrl: z.string().optional(),
  mentioned: z.boolean().describe("The failure's text or crash has its path or name"),
});
export type ChangedProject = z.infer<typeof ChangedProject>;

export const listChanges = endpoint({
  method: 'get',
  path: '/api/v1/changes',
  summary: 'List the Git projects that changed between two builds. Given a failure, those that it mentions come first.',
  role: 'viewer',
  query: PageQuery.extend(Range.shape).extend(Failure.shape),
  response: pageOf(ChangedProject),
});

export const Commit = z.object({ id: z.string(), subject: z.string(), author: z.string() });
export type Commit = z.infer<typeof Commit>;

export const CommitList = z.object({
  commits: z.array(Commit).describe('Newest first'),
  hasMore: z.boolean(),
  unavailable: z.string().optional().describe('Why they cannot be listed'),
});
export type CommitList = z.infer<typeof CommitList>;

export const getCommits = endpoint({
  method: 'get',
  path: '/api/v1/changes/commits',
  summary: 'Get up to 100 commits of one changed project from the source host',
  role: 'viewer',
  query: Range.extend({ path: z.string() }),
  response: CommitList,
});

export const getRange = endpoint({
  method: 'get',
  path: '/api/v1/changes/range',
  summary: 'Say what is known of the range between two builds and, given a failure, where to run its case next',
  role: 'viewer',
  query: Range.extend(Failure.shape),
  response: z.object({
    withoutSources: z.array(z.string()).describe('Those of the two builds that have no manifest or commit'),
    listsCommits: z.boolean().describe('A source host is set'),
    untried: z.array(z.string()).describe('The known builds inside the range that did not run the case, oldest first'),
    middle: z.string().optional(),
    command: z.string().optional().describe('Runs the case on a device that has the middle build'),
  }),
});
