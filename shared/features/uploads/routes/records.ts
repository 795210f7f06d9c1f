import { alwaysOpen, route, type Route } from '../../../http/route';
import * as api from '../../../model/api/uploads';
import { describeUpload, requireUpload } from '../records';
import { listUploads } from '../store/upload';

export const uploadRecordRoutes: Route[] = [
  route(api.listUploads, ({ query }, { entities }) => listUploads(entities, query, describeUpload)),
  // So that a client that waits for its upload goes on waiting through a migration.
  alwaysOpen(
    route(api.getUpload, async ({ params }, { entities }) => requireUpload(entities, params.id)),
  ),
];
