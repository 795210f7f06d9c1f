import { z } from 'zod';
import { endpoint, pageOf, PageQuery } from './endpoint';

export const MAX_QUERY_LENGTH = 1000;

export const HitKind = z.enum(['module', 'build', 'device', 'failure', 'case']);
export type HitKind = z.infer<typeof HitKind>;

export const SearchHit = z.object({
  kind: HitKind,
  name: z.string().describe("The module's or the case's name, the build, or the serial"),
  module: z.string().optional().describe('Absent for a build or a device'),
  message: z.string().optional().describe("The start of a failure's message"),
  product: z.string().optional().describe('Of a build or a device, where it is known'),
});
export type SearchHit = z.infer<typeof SearchHit>;

export const search = endpoint({
  method: 'get',
  path: '/api/v1/search',
  summary: 'Find modules, builds, devices, current failures and cases. A short page can have a cursor.',
  role: 'viewer',
  query: PageQuery.extend({
    q: z.string().max(MAX_QUERY_LENGTH).default('').describe('Words and "quoted phrases", in any letter case'),
    kind: HitKind.optional(),
    limit: PageQuery.shape.limit.describe('Of each kind'),
  }),
  response: pageOf(SearchHit),
});
