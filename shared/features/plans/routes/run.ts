import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/runs';
import { bySerial, provenanceOf } from '../../../model/run';
import { listDevices, requireRun, runKey, summarizeRun } from '../../runs';
import { planOfRun } from '../read';

/** One run names its plan run, which for a host's report only the plans know. */
export const runDetailRoutes: Route[] = [
  route(api.getRun, async ({ params: { module, id } }, { entities }) => {
    const [run, devices] = await Promise.all([
      requireRun(entities, module, id),
      listDevices(entities, runKey(module, id)),
    ]);
    const plan = await planOfRun(entities, run);
    return {
      ...summarizeRun(run),
      ...provenanceOf(run),
      plan,
      devices: bySerial(devices),
      links: run.links,
      uploadIds: run.uploadIds,
    };
  }),
];
