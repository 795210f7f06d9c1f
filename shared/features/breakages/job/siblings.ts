import { positionsOf } from '../../cases';
import { countWhere } from '../rules/case-table';
import { flakinessOf } from '../rules/flakiness';
import { newestBuild } from '../rules/module-state';
import { flakesElsewhere } from '../rules/telling';
import { readTable } from '../store/module-state';
import type { Current } from './breakage-list';
import type { ModuleWork, VariantUnderReview, VariantUpdate } from './work';

export function flakyCountOf({ before, newest }: Pick<VariantUpdate, 'before' | 'newest'>): number {
  return newest ? countWhere(newest.table, ({ outcomes }) => flakinessOf(outcomes).flaky) : before!.flakyCount;
}

/** Those of `cases` whose streak is explained by their flakiness on a sibling. */
export async function findFlakingElsewhere(
  { services: { entities } }: ModuleWork,
  here: VariantUnderReview,
  cases: readonly Current[],
): Promise<Set<Current>> {
  const explained = new Set<Current>();
  for (const { history, newest } of cases.length > 0 ? here.siblings : []) {
    const { table: tableId, names } = newestBuild(history);
    const { records, builds, cases: indexes } = newest?.table ?? (await readTable(entities, tableId));
    const positions =
      names === here.names
        ? cases.map(({ position }) => position)
        : await positionsOf(
            entities,
            names,
            cases.map(({ name }) => name),
          );
    cases.forEach((each, at) => {
      const record = records[indexes[positions[at]!] ?? 0];
      const own = { record: each.record, builds: here.table.builds };
      if (record && flakesElsewhere(here.order, own, { record, builds })) explained.add(each);
    });
  }
  return explained;
}
