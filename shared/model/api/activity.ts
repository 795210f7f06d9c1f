import { z } from 'zod';
import { endpoint } from './endpoint';

export const Activity = z.object({
  version: z.string().describe('Changes when an upload arrives or ends, and when the alert job has done something'),
  queuedUploads: z.int().describe('Uploads that have yet to be read, counted up to 20'),
  pendingRuns: z.int().describe('New or deleted runs that the alert job has yet to count, counted up to 100'),
});
export type Activity = z.infer<typeof Activity>;

export const getActivity = endpoint({
  method: 'get',
  path: '/api/v1/activity',
  summary: 'Learn cheaply whether any result has changed, and whether some wait to be counted',
  role: 'viewer',
  response: Activity,
});

/** Until they are counted, "nothing is broken" would be a guess. */
export function hasUncounted({ queuedUploads, pendingRuns }: Activity): boolean {
  return queuedUploads + pendingRuns > 0;
}
