// Every open page asks for this every few seconds, so it is four small reads whatever the size of the lab.
import { route, type Route } from '../../http/route';
import { getActivity } from '../../model/api/activity';
import { readCounts } from '../../storage/counters';
import { digestOf } from '../../storage/keys';
import { countPendingRuns } from '../runs';
import { listUploads } from '../uploads';

const MAX_QUEUED = 20;
const MAX_PENDING = 100;

export const activityRoutes: Route[] = [
  route(getActivity, async (_, { entities }) => {
    // Work moves from the queue to the job, and is looked for in that order so that it cannot slip between two reads.
    const queued = await listUploads(entities, { status: 'queued', limit: MAX_QUEUED }, ({ id }) => id);
    const [pendingRuns, newest, { jobsWithWork }] = await Promise.all([
      countPendingRuns(entities, MAX_PENDING),
      listUploads(entities, { limit: 1 }, ({ id, life }) => [id, life]),
      readCounts(entities),
    ]);
    const version = digestOf(queued.items, pendingRuns, newest.items, jobsWithWork);
    return { version, queuedUploads: queued.items.length, pendingRuns };
  }),
];
