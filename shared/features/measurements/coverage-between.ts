import { variantOf } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { percentCovered } from './rules/coverage-fall';
import { readTrends } from './store/coverage';
import { readLists } from './store/lists';
import { MEASURED_TESTS, type Track } from './store/measured-test';

/**
 * For each module and variant with a whole build in this time, the percent of lines that the last such build covered,
 * and that of the last whole build before this time, or else of the first in it.
 */
export async function coverageBetween(entities: EntityStore, fromMs: number, toMs: number) {
  const modules = await MEASURED_TESTS.all(entities, { equal: { has: 'coverage' } });
  const lists = await readLists<Track>(
    entities,
    modules.map(({ tracks }) => tracks),
  );
  const tracks = lists.flatMap((list, at) => list.map((track) => ({ ...track, module: modules[at]!.summary.name })));
  const trends = await readTrends(
    entities,
    tracks.map(({ coverage }) => coverage),
  );
  return tracks.flatMap(({ module, variant }, at) => {
    const whole = trends[at]!.filter(({ partial, totals }) => !partial && totals.lines > 0);
    const within = whole.filter(({ startedAt }) => startedAt >= fromMs * 1000 && startedAt < toMs * 1000);
    if (within.length === 0) return [];
    const [first, last] = [whole[whole.indexOf(within[0]!) - 1] ?? within[0]!, within.at(-1)!];
    return { module, ...variantOf(variant), before: percentCovered(first.totals), after: percentCovered(last.totals) };
  });
}
