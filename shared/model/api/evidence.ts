import { z } from 'zod';
import { Crash } from '../crash';
import { LOG_LEVELS } from '../logcat';
import { endpoint, pageOf, PageQuery } from './endpoint';

const CaseQuery = z.strictObject({ name: z.string().describe("The case's name") });
const Place = z.coerce.number().int().min(0);

export const Evidence = z.object({
  log: z.string().describe('The first of `logs` or, if that is long, a window of it. Empty if there is none.'),
  firstLine: z.int().describe('The number of the first line of `log`, from 1'),
  crashes: z.array(Crash).describe("Those within the case's part of the log, and those in its failure's text"),
  files: z.array(
    z.object({
      name: z.string(),
      url: z.string().describe('A path on this server, or the address that the report gives'),
      type: z.enum(['image', 'video', 'text', 'link']),
    }),
  ),
  logs: z.array(
    z.object({
      name: z.string(),
      lineCount: z.int(),
      isOwn: z.boolean().describe("It is the case's own part, and not a whole file that has no markers for it"),
      url: z.string(),
    }),
  ),
  serial: z.string().optional().describe('The device that it ran on, where the logs say so'),
  isCarried: z.boolean().optional().describe('It is from an earlier attempt'),
});
export type Evidence = z.infer<typeof Evidence>;

export const getEvidence = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/runs/:id/evidence',
  summary: "Get a failure's part of the logs, its crashes and its files",
  role: 'viewer',
  query: CaseQuery.extend({ lines: Place.max(5000).default(5000).describe('The most lines that `log` may have') }),
  response: Evidence,
});

export const NumberedLine = z.object({ line: z.int().describe('From 1'), text: z.string() });
export type NumberedLine = z.infer<typeof NumberedLine>;

export const listLogLines = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/runs/:id/evidence/lines',
  summary: "List the lines of one of a failure's logs. Under a filter, a short page can still have a cursor.",
  role: 'viewer',
  query: CaseQuery.extend({
    ...PageQuery.shape,
    log: Place.default(0).describe('Its place among `logs`, from 0'),
    from: Place.min(1).default(1).describe('The line to begin at'),
    level: z.enum(LOG_LEVELS).optional().describe('The lowest level to list'),
    tag: z.string().optional().describe('Tags, with commas between them'),
    search: z.string().optional().describe('Text that the line has, in any letter case'),
  }),
  response: pageOf(NumberedLine),
});

export const downloadEvidence = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/runs/:id/evidence/file',
  summary: "Download one of a failure's files or logs, by the `url` that its evidence gives",
  role: 'viewer',
  query: CaseQuery.extend({ file: z.string() }),
  response: 'application/octet-stream',
});
