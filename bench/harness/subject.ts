import { listBreakages } from '../../shared/model/api/breakages';
import { callApi, type Connection } from '../../shared/model/api/client';
import { listCoverage } from '../../shared/model/api/coverage';
import { listPoints, listSeries } from '../../shared/model/api/performance';
import { listPlanRuns } from '../../shared/model/api/plans';
import { getRun, listRuns } from '../../shared/model/api/runs';
import type { DAILY } from '../../testing/inputs/year';
import type { Server } from './server';

export type Subject = Awaited<ReturnType<typeof findSubject<Server & Connection>>>;

/** The newest run of a module, and the one before it on the same variant. */
async function newestRuns(server: Connection, module: string) {
  const { id, target } = (await callApi(server, listRuns, { params: { module }, query: { limit: 1 } })).items[0]!;
  const [, base] = (await callApi(server, listRuns, { params: { module }, query: { limit: 2, target } })).items;
  const params = { module, id };
  return { params, run: await callApi(server, getRun, { params }), base: base! };
}

/** The names and IDs that requests about a module, and about its measured companion, need. */
export async function findSubject<Own extends Connection>(server: Own, { module, measured }: typeof DAILY) {
  const { params, run, base } = await newestRuns(server, module);
  const ofMeasured = await newestRuns(server, measured);
  const query = { limit: 1 };
  const [breakage] = (await callApi(server, listBreakages, { params, query: { ...query, target: run.target } })).items;
  const [series] = (await callApi(server, listSeries, { params: ofMeasured.params, query })).items;
  const [point] = (await callApi(server, listPoints, { params: ofMeasured.params, query })).items;
  const [file] = (await callApi(server, listCoverage, { params: ofMeasured.params, query: { ...query, flat: true } }))
    .items;
  const ofPlan = { ...query, target: ofMeasured.run.target };
  const [planRun] = (await callApi(server, listPlanRuns, { query: ofPlan })).items;
  return {
    server,
    /** The module and its newest run. */
    params,
    run,
    breakage: breakage!,
    builds: { head: `build:${run.build}`, base: `build:${base.build}`, target: run.target },
    measured: { ...ofMeasured, series: series!.id, point: point!.id, path: file!.path, planRunId: planRun!.id },
  };
}
