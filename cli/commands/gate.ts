import { Command } from 'commander';
import { runGate, type Gap, type GateResult } from '../../shared/model/api/gate';
import { counted } from '../../shared/model/wording';
import { HEAD_HELP, queryOf, withCompareOptions, type CompareOptions } from '../client/references';
import { callPatiently } from '../client/retry';
import { connectionOf, examples } from '../options';
import { describeCase, describeCounts, describeDifference, describeFailure, sectionOfCases } from '../report/changes';
import { print, quoted, quotedVariant, type Phrase, type Report, type Section } from '../report/document';

type Options = CompareOptions & { base: string; subset?: boolean; require: string[] };

export const gateCommand = withCompareOptions(new Command('gate'))
  .description('exit with 1 if there is a failure that is new against a base, or a result is incomplete or missing')
  .argument('<head>', HEAD_HELP)
  .option('--base <base>', "as the head, or latest: each module's newest postsubmit build", 'latest')
  .option('--performance', 'fail for performance regressions too')
  .option('--subset', "let the head leave out some of the base's modules and cases")
  .option(
    '--require <module>',
    'a module that the head must have; repeatable',
    (name, all: string[]) => [...all, name],
    [],
  )
  .addHelpText(
    'after',
    examples(
      'upload --json --build P812 junit.xml | vts-dashboard gate -',
      'gate P812 --base 5341207 --format markdown',
    ),
  )
  .action(gate);

async function gate(head: string, options: Options): Promise<void> {
  const connection = connectionOf(options);
  const { base, performance, subset, format } = options;
  const compared = await queryOf(connection, base, head, options);
  const query = { ...compared, performance, subset, require: options.require.join('\n') };
  const result = await callPatiently(connection, runGate, { query });
  print(format, result, () => reportOf(result));
  if (!result.passed) process.exitCode = 1;
}

function reportOf(result: GateResult): Report {
  const { passed, newFailures, gaps, regressions, known, flaky, counts, baseBuilds, modulesWithoutBase } = result;
  const causes = [
    newFailures.count > 0 && counted(newFailures.count, 'new failure'),
    gaps.count > 0 && counted(gaps.count, 'incomplete or missing result'),
    regressions.count > 0 && counted(regressions.count, 'performance regression'),
  ];
  const notes: Phrase[] = [describeCounts(counts)];
  if (baseBuilds.count > 0) notes.push(['Base: ', quoted(baseBuilds.items.join(', ')), '.']);
  if (modulesWithoutBase > 0)
    notes.push(`No base for ${counted(modulesWithoutBase, 'module')}: each failure there is new.`);
  return {
    title: passed ? 'The gate passed' : `The gate failed: ${causes.filter(Boolean).join(', ')}`,
    notes,
    sections: [
      sectionOfCases('New failures', newFailures, describeFailure),
      sectionOf('Incomplete or missing', gaps, describeGap),
      sectionOf('Performance regressions', regressions, describeDifference),
      sectionOfCases('Excused as known', known, ({ knownIssue: { note, link }, ...item }) => [
        describeCase(item),
        note || link ? [': ', quoted([note, link].filter(Boolean).join(' '))] : '',
      ]),
      sectionOfCases('Excused as flaky', flaky, (item) => [
        describeCase(item),
        `: it flakes in ${Math.round(item.flakeRate * 100)}% of builds`,
      ]),
    ],
  };
}

function sectionOf<Item>(
  title: string,
  list: { count: number; items: Item[] },
  describe: (item: Item) => Phrase,
): Section {
  return { title, count: list.count, items: list.items.map(describe) };
}

function describeGap({ module, reason, ...variant }: Gap): Phrase {
  return [module === undefined ? 'The head' : quoted(module), quotedVariant(variant), ': ', quoted(reason)];
}
