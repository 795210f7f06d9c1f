import { pipeline } from 'node:stream/promises';
import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/uploads';
import { requeue } from '../accept';
import { rawFileOf } from '../raw-file';
import { requireStoredUpload } from '../records';
import { deleteUpload } from '../removal/uploads';

export const rawRoutes: Route[] = [
  route(api.downloadUpload, async ({ params, response }, { entities, objects }) => {
    const upload = await requireStoredUpload(entities, params.id);
    response.attachment(upload.fileName ?? upload.id).type('application/octet-stream');
    await pipeline(rawFileOf(objects, upload).read(), response);
    return undefined;
  }),

  route(api.reingestUpload, async ({ params }, services) => {
    const { id } = await requireStoredUpload(services.entities, params.id);
    await requeue(services, id);
    return { id };
  }),

  route(api.deleteUpload, async ({ params, caller }, services) => {
    await deleteUpload(services, params.id);
    services.log.info({ uploadId: params.id, by: caller.name }, 'upload deleted');
    return undefined;
  }),
];
