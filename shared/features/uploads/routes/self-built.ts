import pMap from 'p-map';
import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/self-built';
import type { Services } from '../../../storage/services';
import { requeue } from '../accept';
import { chooseSelfBuilt, countsSelfBuilt } from '../store/self-built';
import { listOldUploads, type UploadRef } from '../store/upload';

const UPLOADS_PER_BATCH = 100;
const CONCURRENT_UPLOADS = 8;

/** Safe to repeat, since an upload whose runs have become postsubmit is no longer listed. */
async function ingestLocalRunsAgain(services: Services): Promise<void> {
  const query = { type: 'local', time: services.now() + 1, limit: UPLOADS_PER_BATCH } as const;
  for (let after: UploadRef | undefined; ;) {
    const uploads = await listOldUploads(services.entities, { ...query, after });
    const untyped = uploads.filter(({ parameters }) => parameters.type === undefined);
    await pMap(untyped, ({ id }) => requeue(services, id), { concurrency: CONCURRENT_UPLOADS });
    if (uploads.length < UPLOADS_PER_BATCH) return;
    after = uploads.at(-1);
  }
}

export const selfBuiltRoutes: Route[] = [
  route(api.getSelfBuilt, async (_, { entities }) => ({ counted: await countsSelfBuilt(entities) })),

  route(api.putSelfBuilt, async ({ body: { counted } }, services) => {
    await chooseSelfBuilt(services.entities, counted);
    if (counted) await ingestLocalRunsAgain(services);
    return { counted };
  }),
];
