import { z } from 'zod';
import { LevelChange } from '../notification';
import { ProductScope } from '../product';
import { Variant } from '../run';
import { FlakyCase } from './breakages';
import { endpoint } from './endpoint';
import { BuildVerdict } from './readiness';

export const MAX_REPORT_DAYS = 366;
/** Open failures are counted in the first of these that their age in days is below, or else in one more. */
export const AGE_LIMITS = [1, 7, 30];

function firstOf<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item).describe('The first'), total: z.int() });
}
export interface First<Item> {
  items: Item[];
  total: number;
}

const told = { broken: z.int(), fixed: z.int() };
const hours = { hours: z.number(), retryHours: z.number().describe('The part that went on retries') };

export const Report = ProductScope.extend({
  from: z.iso.date(),
  to: z.iso.date(),
  zone: z.string(),
  madeAt: z.iso.datetime().describe('Verdicts, open failures, flaky cases and suspect devices are as of this time'),
  builds: firstOf(BuildVerdict.pick({ product: true, brand: true, build: true, ready: true, summary: true })).extend({
    ready: z.int(),
  }),
  changes: firstOf(z.object({ module: z.string(), ...told })).extend(told),
  open: firstOf(
    z.object({
      owner: z.string().optional(),
      cases: z.int(),
      newCases: z.int().describe('Those without a known issue'),
      byAge: z.array(z.int()).describe('Below 1, 7 and 30 days, and older'),
    }),
  ).extend({ cases: z.int(), unowned: z.int() }),
  flakiest: z.array(FlakyCase.omit({ rise: true })),
  suspects: firstOf(z.object({ serial: z.string(), product: z.string(), since: z.iso.datetime(), caseCount: z.int() })),
  performance: firstOf(LevelChange.extend({ module: z.string() })),
  coverage: firstOf(Variant.extend({ module: z.string(), before: z.number(), after: z.number() })),
  time: z
    .object({
      ...hours,
      suites: firstOf(z.object({ suite: z.string(), sessions: z.int(), ...hours })),
      modules: z.array(z.object({ module: z.string(), ...hours })),
    })
    .describe('Hours of one device'),
});
export type Report = z.infer<typeof Report>;

const Day = z.iso.date().refine((day) => day >= '2000' && day < '2200', 'expected a day of the years 2000 to 2199');

export const ReportQuery = z.strictObject({
  ...ProductScope.shape,
  from: Day.optional().describe("The first day, in the lab's zone. By default six days before `to`."),
  to: Day.optional().describe('The last day. By default six days after `from`, or else today.'),
});
export type ReportQuery = z.infer<typeof ReportQuery>;

export const getReport = endpoint({
  method: 'get',
  path: '/api/v1/report',
  summary: "Get the lab's report of a week, or of any range of days",
  role: 'viewer',
  query: ReportQuery,
  response: Report,
});

export const getReportSubscription = endpoint({
  method: 'get',
  path: '/api/v1/report/subscription',
  summary: 'Say whether the caller is mailed the weekly report',
  role: 'viewer',
  response: z.object({
    subscription: ProductScope.optional(),
    address: z.string().optional(),
    obstacle: z.string().optional().describe('Why no mail can reach the caller'),
  }),
});

export const putReportSubscription = endpoint({
  method: 'put',
  path: '/api/v1/report/subscription',
  summary: 'Mail the caller the weekly report, of one product or of all',
  role: 'viewer',
  body: z.strictObject({ product: z.string().max(1000).optional(), brand: z.string().max(1000).optional() }),
});

export const deleteReportSubscription = endpoint({
  method: 'delete',
  path: '/api/v1/report/subscription',
  summary: 'Stop mailing the caller the weekly report',
  role: 'viewer',
});

export const Figures = z.object({
  failingModules: z.int(),
  newCount: z.int(),
  failCount: z.int(),
  flakyCount: z.int(),
  passCount: z.int(),
  staleModules: z.int(),
});
export type Figures = z.infer<typeof Figures>;

export const getTrends = endpoint({
  method: 'get',
  path: '/api/v1/trends',
  summary: 'Get the totals of the list of modules on each of the last 30 days, oldest first',
  role: 'viewer',
  query: z.strictObject(ProductScope.shape),
  response: z.object({ items: z.array(Figures.extend({ at: z.iso.datetime() })) }),
});
