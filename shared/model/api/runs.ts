import { z } from 'zod';
import { Result, Verdict } from '../cases';
import { COUNT_FILTER } from '../count-filter';
import { Provenance, CoverageTotals, Device, RunType, Variant } from '../run';
import { IsoTime } from '../upload';
import { endpoint, pageOf, PageQuery } from './endpoint';

export const RunSummary = Variant.extend({
  id: z.string(),
  module: z.string(),
  type: RunType,
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime().optional(),
  product: z.string(),
  build: z.string(),
  systemBuild: z.string(),
  testBuild: z.string(),
  suiteVersion: z.string().optional(),
  host: z.string(),
  serials: z.array(z.string()).optional().describe("Of its invocation's devices"),
  passCount: z.int().describe('Cases that passed, the flaky ones included'),
  failCount: z.int(),
  skipCount: z.int(),
  flakyCount: z.int(),
  resultCount: z.int().describe('Case elements before folding'),
  incomplete: z.string().optional().describe('Why the module did not run to its end'),
  filtered: z.boolean().describe("The run was asked for only some of the module's cases"),
  attempt: z.int().describe('1, or more for a retry'),
  profilingPointCount: z.int(),
  coverage: CoverageTotals.optional(),
  apiCoverage: z.object({ apis: z.int(), covered: z.int() }).optional(),
  plan: z.object({ name: z.string(), id: z.string() }).optional(),
});
export type RunSummary = z.infer<typeof RunSummary>;

export const RunDetail = RunSummary.extend(Provenance.shape).extend({
  devices: z.array(Device),
  links: z.array(z.string()).describe('As uploaded, so not always http(s)'),
  uploadIds: z.array(z.string()),
});
export type RunDetail = z.infer<typeof RunDetail>;

const CountFilter = z
  .string()
  .regex(COUNT_FILTER, 'expected a count with an optional comparison, such as 3, >0 or <=10, or a range such as 1..5');

export const RunFilter = z
  .strictObject({
    branch: z.string(),
    target: z.string(),
    product: z.string(),
    abi: z.string(),
    suite: z.string(),
    brand: z.string(),
    keys: z.string(),
    build: z.string(),
    testBuild: z.string(),
    host: z.string(),
    serial: z.string().describe("Any of its invocation's devices"),
    type: RunType,
    passCount: CountFilter,
    failCount: CountFilter,
    from: IsoTime.describe('The earliest start, inclusive'),
    to: IsoTime.describe('The latest start, inclusive'),
  })
  .partial();
export type RunFilter = z.infer<typeof RunFilter>;

export const listRuns = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/runs',
  summary:
    "List a module's runs, newest first. Under a filter on counts, brand or keys, a short page can still have a cursor.",
  role: 'viewer',
  query: PageQuery.extend(RunFilter.shape),
  response: pageOf(RunSummary),
});

export const getRun = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/runs/:id',
  summary: 'Get a run with its devices and links',
  role: 'viewer',
  response: RunDetail,
});

export const RunCase = z.object({
  name: z.string(),
  verdict: Verdict,
  result: Result.describe('The last result other than a skip, if there is one'),
  copied: z.boolean().optional().describe('A retry copied it from an earlier attempt'),
  attempts: z.array(Result).optional().describe('Every result, when there was more than one'),
  message: z.string().optional(),
  trace: z.string().optional(),
  durationMs: z.number().optional(),
});
export type RunCase = z.infer<typeof RunCase>;

export const listCases = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/runs/:id/cases',
  summary: "List a run's cases by name. Under a search, a short page can still have a cursor.",
  role: 'viewer',
  query: PageQuery.extend({
    verdict: Verdict.optional(),
    search: z.string().optional().describe('Words or "quoted phrases" that the name must hold, in any letter case'),
    traces: z.stringbool().default(true).describe('false leaves out the stack traces'),
  }),
  response: pageOf(RunCase),
  immutable: true,
});

export const getCase = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/runs/:id/case',
  summary: 'Get one case of a run, with its failure text',
  role: 'viewer',
  query: z.strictObject({ name: z.string().default('') }),
  response: RunCase,
  immutable: true,
});
