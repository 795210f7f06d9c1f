import { inBatches } from '../../../model/lists';
import type { RateRise } from '../../../model/notification';
import { nameList } from '../../cases';
import { WholeList } from '../../notifications';
import { readCaseRecords } from '../case-standing';
import { casesWhere } from '../rules/case-table';
import { describeFlakiness, flakinessOf } from '../rules/flakiness';
import type { BuildState, VariantReview } from '../rules/module-state';
import { flakiestOf, FLAKIEST_KEPT } from '../rules/module-summary';
import { BATCH, type ModuleWork, type VariantUnderReview } from './work';

export async function listFlakiest(
  { services, module }: ModuleWork,
  { variant, table, names }: VariantUnderReview,
): Promise<Pick<VariantReview, 'flakiest' | 'flakyCount'>> {
  const rates = table.records.map((record) => {
    const { flaky, flakeRate } = flakinessOf(record?.outcomes ?? '');
    return flaky ? flakeRate : 0;
  });
  const rateAt = (position: number) => rates[table.cases[position]!]!;
  const flaky = casesWhere(table, (_, index) => rates[index]);
  const worst = flaky.toSorted((left, right) => rateAt(right) - rateAt(left)).slice(0, FLAKIEST_KEPT);
  const found = worst.length > 0 ? await nameList(services.entities, names).namesAt(worst) : [];
  const cases = worst.map((position, at) => ({
    module,
    case: found[at]!,
    ...variant,
    ...describeFlakiness(table.records[table.cases[position]!]!),
  }));
  return { flakiest: flakiestOf(cases), flakyCount: flaky.length };
}

/** Tells of the cases whose record has a rise in their rate of failure, and had none after the build `before`. */
export async function tellRises(
  { services: { entities }, module, effects, blocks }: ModuleWork,
  { variant, table, names, identity, build, findIssues }: VariantUnderReview,
  before: BuildState | undefined,
): Promise<void> {
  const rises = new WholeList<RateRise>(blocks);
  for (const positions of inBatches(
    casesWhere(table, ({ rise }) => rise),
    BATCH,
  )) {
    const found = await nameList(entities, names).namesAt(positions);
    const old = before && (await readCaseRecords(entities, before, found));
    found.forEach((name, at) => {
      if (old?.records[at]?.rise || findIssues({ name }).length > 0) return;
      const { from, to } = table.records[table.cases[positions[at]!]!]!.rise!;
      rises.add({ case: name, ...variant, before: from, after: to });
    });
  }
  if (rises.total === 0) return;
  const lists = { rises: rises.listed, risesTotal: rises.total, whole: { rises: rises.finish() } };
  effects.notifications.push({ kind: 'failure-rate', module, identity, build, ...lists });
}
