import { alwaysOpen, route, type Route } from '../../../http/route';
import * as api from '../../../model/api/uploads';
import { findUploads } from '../list';
import { requireUpload } from '../records';

export const uploadRecordRoutes: Route[] = [
  route(api.listUploads, ({ query }, { entities }) => findUploads(entities, query)),
  // So that a client that waits for its upload goes on waiting through a migration.
  alwaysOpen(route(api.getUpload, async ({ params }, { entities }) => requireUpload(entities, params.id))),
];
