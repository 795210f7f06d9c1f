import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/uploads';
import { describeUpload, listUploads, requireUpload } from '../store/upload';

export const uploadRecordRoutes: Route[] = [
  route(api.listUploads, ({ query }, { entities }) => listUploads(entities, query)),
  route(api.getUpload, async ({ params }, { entities }) => describeUpload(await requireUpload(entities, params.id))),
];
