import { z } from 'zod';
import { Result, Verdict } from '../cases';
import { RunType, variantOf, Variant } from '../run';
import { endpoint, pageOf, PageQuery } from './endpoint';
import { IssueNote } from './known-issues';
import { RunFilter, RunSummary } from './runs';

/** A variant as one parameter, which unlike `branch`, `target` and `abi` can say that a part is empty. */
const VariantKey = z
  .string()
  .refine((text) => variantOfKey(text) !== undefined, 'expected ["branch","target","abi"] as JSON')
  .describe('["branch","target","abi"] or ["branch","target","abi","suite","brand","keys"] as JSON');

/** The reverse of `variantKey`. */
export function variantOfKey(key: string): Variant | undefined {
  try {
    const parts = z.array(z.string()).parse(JSON.parse(key));
    const [branch = '', target = '', abi = '', suite, brand, keys] = parts;
    return [3, 6].includes(parts.length) ? variantOf({ branch, target, abi, suite, brand, keys }) : undefined;
  } catch {
    return undefined;
  }
}

export const HistoryEntry = z.object({
  run: RunSummary,
  verdict: Verdict,
  result: Result,
  copied: z.boolean().optional(),
  message: z.string().optional().describe('The start of the message of a failed or flaky case'),
  previous: z
    .object({ verdict: Verdict, runId: z.string(), build: z.string() })
    .optional()
    .describe('Of a transition: the run before it. Absent where the case first appears.'),
});
export type HistoryEntry = z.infer<typeof HistoryEntry>;

export const listCaseHistory = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/history',
  summary: 'List the runs that have a case, newest first, across variants. A short page can still have a cursor.',
  role: 'viewer',
  query: PageQuery.extend(RunFilter.shape).extend({
    name: z.string().default(''),
    variant: VariantKey.optional(),
    transitions: z.stringbool().default(false).describe('Only the runs at which the verdict on a variant changed'),
  }),
  response: pageOf(HistoryEntry),
});

/** What each letter of a row's `cells` stands for. */
export const GRID_CELLS = {
  '.': undefined,
  p: { verdict: 'passed', result: 'pass' },
  k: { verdict: 'flaky', result: 'pass' },
  s: { verdict: 'skipped', result: 'skip' },
  f: { verdict: 'failed', result: 'fail' },
  e: { verdict: 'failed', result: 'exception' },
  t: { verdict: 'failed', result: 'timeout' },
  u: { verdict: 'failed', result: 'unknown' },
} as const satisfies Record<string, { verdict: Verdict; result: Result } | undefined>;

export const GridRow = z.object({
  name: z.string(),
  cells: z
    .string()
    .describe('A letter a run: p pass, k flaky, s skip, f fail, e exception, t timeout, u unknown, . absent'),
  knownIssue: IssueNote.optional().describe('The known issue or waiver that covers its newest failure'),
});
export type GridRow = z.infer<typeof GridRow>;

export const Grid = z.object({
  variant: Variant.optional().describe('Absent if no run matches'),
  runs: z
    .array(RunSummary)
    .describe(
      'The columns: the last runs to start, newest build first. Fewer than asked for if the runs are very large.',
    ),
  cursor: z.string().optional().describe('Send it, with `variant`, for further rows: new runs then shift nothing'),
  nextCursor: z.string().optional().describe('The older runs'),
  rowCount: z.int(),
  failingRowCount: z
    .int()
    .describe('They come first: the breakages or, under a filter of runs, what would be by these runs alone'),
  unsteadyRowCount: z.int().describe('They come next: other rows with a failed or flaky cell'),
  rows: z.array(GridRow).describe('From `offset` on'),
});
export type Grid = z.infer<typeof Grid>;

export const getGrid = endpoint({
  method: 'get',
  path: '/api/v1/tests/:module/grid',
  summary: 'Get a window of the grid of cases by runs for one variant: by default, that of the newest matching run',
  role: 'viewer',
  query: PageQuery.extend(RunFilter.shape).extend({
    variant: VariantKey.optional(),
    runs: z.coerce.number().int().min(1).max(200).default(50).describe('The number of columns'),
    offset: z.coerce.number().int().min(0).default(0).describe('The first row; `limit` is the number of rows'),
    search: z.string().optional().describe('Words or "quoted phrases" that the name must hold, in any letter case'),
  }),
  response: Grid,
});

const Values = z.array(z.string());

export const FilterValues = z.object({
  branch: Values,
  target: Values,
  product: Values,
  abi: Values,
  suite: Values,
  brand: Values,
  keys: Values,
  build: Values,
  testBuild: Values,
  host: Values,
  variants: z.array(Variant.extend({ types: z.array(RunType).describe('Of its recent runs') })),
});
export type FilterValues = z.infer<typeof FilterValues>;

export const getFilterValues = endpoint({
  method: 'get',
  path: '/api/v1/filter-values',
  summary: "Get the values to complete in a search box, the last used first, from a module's recent runs or plan runs",
  role: 'viewer',
  query: z.strictObject({
    module: z.string().optional().describe('Without it, the values are those of plan runs'),
    plan: z.string().optional(),
    prefix: z.string().optional().describe('Only values that start so, in any letter case'),
  }),
  response: FilterValues,
});
