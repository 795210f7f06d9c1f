import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/tests';
import { listTests, requireTest } from '../store/test';

export const testRoutes: Route[] = [
  route(api.listTests, ({ query }, { entities, now }) => listTests(entities, query, now())),
  route(api.getTest, ({ params }, { entities, now }) => requireTest(entities, params.module, now())),
];
