import { route, type Route } from '../../http/route';
import * as api from '../../model/api/devices';
import { pageOfList } from '../../storage/paging';
import { listFaults, usedDevices, usedHosts } from './list';

export const deviceRoutes: Route[] = [
  route(api.listDevices, async ({ query }, { entities }) => pageOfList(await usedDevices(entities), query)),
  route(api.listHosts, async ({ query }, { entities }) => pageOfList(await usedHosts(entities), query)),
  route(api.listDeviceFaults, async ({ query }, { entities }) => pageOfList(await listFaults(entities, query), query)),
];
