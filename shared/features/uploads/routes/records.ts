import { alwaysOpen, route, type Route } from '../../../http/route';
import * as api from '../../../model/api/uploads';
import { describeUpload, listUploads, requireUpload } from '../store/upload';

export const uploadRecordRoutes: Route[] = [
  route(api.listUploads, ({ query }, { entities }) => listUploads(entities, query)),
  // So that a client that waits for its upload goes on waiting through a migration.
  alwaysOpen(
    route(api.getUpload, async ({ params }, { entities }) => describeUpload(await requireUpload(entities, params.id))),
  ),
];
