import { Command } from 'commander';
import { z } from 'zod';
import * as api from '../../shared/model/api/compare';
import { LIMITS } from '../../shared/model/limits';
import { HEAD_HELP, queryOf, withCompareOptions, type CompareOptions } from '../client/references';
import { callPatiently } from '../client/retry';
import { connectionOf, examples, parsedBy } from '../options';
import { CHANGE_TITLES, describeCounts, describeDifference, describeFailure, sectionOfCases } from '../report/changes';
import { print, quoted, quotedVariant } from '../report/document';

const Limit = z.coerce.number().int().min(1).max(LIMITS.pageItems);

export const compareCommand = withCompareOptions(new Command('compare'))
  .description('list the cases that changed between two builds, plan runs, uploads or runs')
  .argument('<base>', 'as the head, or latest: the newest postsubmit build before it')
  .argument('<head>', HEAD_HELP)
  .option('--performance', 'list the changes in performance too')
  .option('--limit <count>', 'how many to list of each kind', parsedBy(Limit), 20)
  .addHelpText(
    'after',
    examples('compare 5341207 5341311 --target aosp_heron-userdebug', 'compare latest P812 --performance'),
  )
  .action(compare);

async function compare(base: string, head: string, options: CompareOptions & { limit: number }): Promise<void> {
  const connection = connectionOf(options);
  const query = { ...(await queryOf(connection, base, head, options)), limit: options.limit };
  const { counts, moduleCount, baseBuilds, items } = await callPatiently(connection, api.compare, {
    query: { ...query, limit: LIMITS.pageItems },
  });
  const casesOf = async (change: api.Change) =>
    counts[change] === 0
      ? []
      : (await callPatiently(connection, api.listChangedCases, { query: { ...query, change } })).items;
  const [performance, ...lists] = await Promise.all([
    options.performance ? callPatiently(connection, api.listPerformanceDifferences, { query }) : undefined,
    ...api.Change.options.map(casesOf),
  ]);
  const cases = Object.fromEntries(api.Change.options.map((change, at) => [change, lists[at]]));
  const unfinished = items.filter((module) => module.head?.incomplete);

  print(
    options.format,
    { counts, moduleCount, baseBuilds, modules: items, cases, performance: performance?.items },
    () => ({
      title: ['From ', quoted(query.base), ' to ', quoted(query.head)],
      notes: [
        describeCounts(counts),
        baseBuilds.length > 0 ? ['Base: ', quoted(baseBuilds.join(', ')), '.'] : 'No base with a named build.',
      ],
      sections: [
        ...api.Change.options.map((change, at) =>
          sectionOfCases(CHANGE_TITLES[change], { count: counts[change], items: lists[at]! }, describeFailure),
        ),
        {
          title: 'Incomplete in the head',
          count: unfinished.length,
          items: unfinished
            .slice(0, options.limit)
            .map((item) => [quoted(item.module), quotedVariant(item), ': ', quoted(item.head!.incomplete!)]),
        },
        {
          title: 'Performance',
          count: performance?.total ?? 0,
          items: performance?.items.map(describeDifference) ?? [],
        },
      ],
    }),
  );
}
