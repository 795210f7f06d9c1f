import { z } from 'zod';
import { LIMITS } from '../limits';
import { ProjectName } from '../projects';
import { parseSource, SourceSettings } from '../settings/source';
import { endpoint, pageOf, PageQuery } from './endpoint';

export const Project = z.object({ name: z.string(), path: z.string().describe('Its base address, below the root') });
export type Project = z.infer<typeof Project>;

export const listProjects = endpoint({
  method: 'get',
  path: '/api/v1/projects',
  summary: 'List the projects that the caller may open',
  role: 'viewer',
  query: PageQuery.extend({ limit: PageQuery.shape.limit.unwrap().default(LIMITS.pageItems) }),
  response: pageOf(Project),
});

export const createProject = endpoint({
  method: 'post',
  path: '/api/v1/projects',
  summary: 'Create a project. Only administrators of `default` may.',
  role: 'administrator',
  body: z.strictObject({ name: ProjectName }),
  response: Project,
  status: 201,
});

export const deleteProject = endpoint({
  method: 'delete',
  path: '/api/v1/projects/:name',
  summary: 'Delete a project with all that it holds. Only administrators of `default` may.',
  role: 'administrator',
  query: z.strictObject({ confirm: z.string().describe("The project's name once more") }),
});

const Days = z.int().min(1).max(36_500).optional();

export const ProjectSettings = z.strictObject({
  mailTo: z
    .array(z.email({ pattern: z.regexes.html5Email }).max(254))
    .max(100)
    .default([])
    .describe('Addresses that are sent everything'),
  keepPresubmitDays: Days,
  keepPostsubmitDays: Days,
  keepLocalDays: Days,
  keepEvidenceDays: Days,
  source: z
    .string()
    .max(2000)
    .refine(
      (text) => 'url' in (parseSource(text) ?? {}),
      'expected gitiles:URL, gerrit:URL or github:URL, with no query or credentials',
    )
    .optional()
    .describe('Where the text of covered files comes from'),
  sourceStrip: z.string().max(1000).optional().describe('The folder that was built in, to take off the front of paths'),
  sourceAuthorization: SourceSettings.shape.VTS_SOURCE_AUTHORIZATION.describe(
    'The Authorization header for the source. Never shown again. Left out, it stays for as long as the source does.',
  ),
});
export type ProjectSettings = z.infer<typeof ProjectSettings>;

const ShownSettings = z.object({
  mailTo: z.array(z.string()),
  keepPresubmitDays: z.number().optional(),
  keepPostsubmitDays: z.number().optional(),
  keepLocalDays: z.number().optional(),
  keepEvidenceDays: z.number().optional(),
  source: z.string().optional(),
  sourceStrip: z.string().optional(),
  hasSourceAuthorization: z.boolean(),
});

export type ShownSettings = z.infer<typeof ShownSettings>;

export const getProjectSettings = endpoint({
  method: 'get',
  path: '/api/v1/project-settings',
  summary: "Get this project's mail recipients, retention and source.",
  role: 'administrator',
  response: ShownSettings,
});

export const putProjectSettings = endpoint({
  method: 'put',
  path: '/api/v1/project-settings',
  summary:
    "Replace this project's mail recipients, retention and source. Those of `default` are environment variables.",
  role: 'administrator',
  body: ProjectSettings,
  response: ShownSettings,
});
