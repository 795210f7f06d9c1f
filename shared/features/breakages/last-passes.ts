import { variantKey, type Variant } from '../../model/run';
import type { EntityStore } from '../../storage/entity-store';
import { getTest } from '../runs';
import { readCaseRecords } from './case-standing';
import { readHistories } from './store/module-state';

/**
 * For each case, the last build up to `build` in which it passed on the variant, or null if it never did. Undefined
 * unless the alert job has counted that build and still keeps it.
 */
export async function findLastPasses(
  entities: EntityStore,
  { module, variant, build }: { module: string; variant: Variant; build: string },
  names: readonly string[],
): Promise<(string | null)[] | undefined> {
  const histories = await readHistories(entities, await getTest(entities, module));
  const history = histories.find((each) => variantKey(each.variant) === variantKey(variant));
  const state = history?.builds.findLast((each) => each.build === build);
  if (!state) return undefined;
  const { records, builds } = await readCaseRecords(entities, state, names);
  return records.map((record) => (record?.lastPassed === undefined ? null : builds[record.lastPassed]!.build));
}
