import type { EntityStore } from '../../storage/entity-store';
import { invertedTime } from '../../storage/keys';
import type { Summary } from './rules/plan-run';
import { scanPlanRuns } from './store';

/** The longest modules of each wanted plan run that began in this time. */
export async function moduleTimesBetween(
  entities: EntityStore,
  fromMs: number,
  toMs: number,
  isWanted: (summary: Summary) => boolean,
) {
  const [after, before] = [toMs, fromMs].map((ms) => `${invertedTime(ms * 1000)}~`);
  const times: { name: string; ms: number; retryMs: number }[] = [];
  for await (const { summary, moduleTimes = [] } of scanPlanRuns(entities, { after, before })) {
    if (isWanted(summary)) times.push(...moduleTimes.map(([name, ms, retryMs]) => ({ name, ms, retryMs })));
  }
  return times;
}
