import { pipeline } from 'node:stream/promises';
import { route, type Route } from '../../http/route';
import * as api from '../../model/api/readiness';
import { NotFound } from '../../model/errors';
import { inBatches } from '../../model/lists';
import { subplanName } from '../../model/subplans';
import type { EntityStore } from '../../storage/entity-store';
import { getStoredPlanRun } from '../plans';
import { listFailures } from './failures';
import { Judge } from './judge';
import { listVerdicts } from './list';
import { readRequirements, writeRequirements } from './store';
import { subplanOf } from './subplan';

const LINES_PER_WRITE = 1000;

async function requireStored(entities: EntityStore, id: string) {
  const planRun = await getStoredPlanRun(entities, id);
  if (!planRun) throw new NotFound('plan run', id);
  return planRun;
}

export const readinessRoutes: Route[] = [
  route(api.getRequirements, (_, { entities }) => readRequirements(entities)),

  route(api.putRequirements, async ({ body, caller }, { entities, log }) => {
    await writeRequirements(entities, body);
    log.info({ by: caller.name }, 'requirements changed');
    return body;
  }),

  route(api.getReadiness, async ({ query }, services) => {
    const judge = await Judge.open(services);
    return judge.verdictOf(await judge.resolve(query));
  }),

  route(api.listVerdicts, ({ query }, services) => listVerdicts(services, query)),

  route(api.listBuildFailures, async ({ query }, services) => {
    const judge = await Judge.open(services);
    const { plan, build } = query;
    const all = (await judge.questionsOf(await judge.resolve(query))).questions;
    const questions = all.filter(({ required, isRequired }) => (plan ? required.plan === plan : isRequired));
    return listFailures(services.entities, { questions, build, cover: judge.cover }, query);
  }),

  route(api.listPlanRunFailures, async ({ params, query }, services) => {
    const [planRun, { cover }] = await Promise.all([requireStored(services.entities, params.id), Judge.open(services)]);
    const questions = [{ planRuns: [planRun] }];
    return listFailures(services.entities, { questions, build: planRun.summary.build, cover }, query);
  }),

  route(api.getSubplan, async ({ params, response }, services) => {
    const [planRun, judge] = await Promise.all([requireStored(services.entities, params.id), Judge.open(services)]);
    const lines = [...(await subplanOf(services.entities, judge, planRun))];
    response.attachment(`${subplanName(planRun.summary.plan, planRun.summary)}.xml`).type('application/xml');
    await pipeline(
      [...inBatches(lines, LINES_PER_WRITE)].map((batch) => batch.join('')),
      response,
    );
    return undefined;
  }),
];
