import { Command } from 'commander';
import { getActivity, hasUncounted } from '../../shared/model/api/activity';
import { listBreakages, type Breakage } from '../../shared/model/api/breakages';
import { everyItem, type Connection } from '../../shared/model/api/client';
import { listGreenBuilds } from '../../shared/model/api/plans';
import { getTest, listTests, type TestSummary } from '../../shared/model/api/tests';
import { pagePaths } from '../../shared/model/pages';
import { counted } from '../../shared/model/wording';
import { callPatiently } from '../client/retry';
import { connectionOf, examples, withServerAddress, type ServerAddress } from '../options';
import { sectionOfCases } from '../report/changes';
import { formatOption, print, quoted, quotedVariant, type Format, type Phrase } from '../report/document';

/** Of each kind. JSON has every module. */
const MAX_LISTED = 100;
const UNCOUNTED = 'New results wait to be counted, and are not in these figures.';

export const statusCommand = withServerAddress(new Command('status'))
  .description('show the modules that need attention and the green builds, or the breakages of one module')
  .argument('[module]')
  .addOption(formatOption())
  .addHelpText('after', examples('status', 'status VtsHalLightV2_0Target --format markdown'))
  .action((module: string | undefined, options: ServerAddress & { format: Format }) =>
    module ? showModule(connectionOf(options), module, options.format) : showLab(connectionOf(options), options.format),
  );

async function showLab(connection: Connection, format: Format): Promise<void> {
  const uncounted = hasUncounted(await callPatiently(connection, getActivity));
  const [modules, { items: greenBuilds }] = await Promise.all([
    everyItem((query) => callPatiently(connection, listTests, { query })),
    callPatiently(connection, listGreenBuilds),
  ]);
  const failing = modules.filter(({ failCount }) => failCount > 0).sort((a, b) => b.failCount - a.failCount);
  const sectionOf = (title: string, listed: TestSummary[]) => ({
    title,
    count: listed.length,
    items: listed.slice(0, MAX_LISTED).map((module): Phrase => [quoted(module.name), `: ${describeCounts(module)}`]),
  });
  print(format, { modules, greenBuilds, uncounted }, () => ({
    title: `${counted(modules.length, 'module')}, ${failing.length.toLocaleString('en')} failing`,
    notes: uncounted ? [UNCOUNTED] : [],
    sections: [
      sectionOf('Failing', failing),
      sectionOf(
        'Incomplete',
        modules.filter(({ incomplete }) => incomplete),
      ),
      sectionOf(
        'Gone quiet',
        modules.filter(({ stale }) => stale),
      ),
      sectionOf(
        'No postsubmit result counted yet',
        modules.filter(({ variantCount }) => variantCount === 0),
      ),
      {
        title: 'Green builds',
        count: greenBuilds.length,
        items: greenBuilds.map((item) => [
          quoted(item.plan),
          quotedVariant({ branch: item.branch, target: [item.brand, item.product].filter(Boolean).join('/') }),
          ': ',
          item.build ? quoted(item.build) : 'none',
        ]),
      },
    ],
    link: connection.baseUrl + pagePaths.home(),
  }));
}

async function showModule(connection: Connection, module: string, format: Format): Promise<void> {
  const uncounted = hasUncounted(await callPatiently(connection, getActivity));
  const [test, { items: breakages }] = await Promise.all([
    callPatiently(connection, getTest, { params: { module } }),
    callPatiently(connection, listBreakages, { params: { module }, query: { limit: MAX_LISTED } }),
  ]);
  print(format, { ...test, breakages, uncounted }, () => ({
    title: ['Module ', quoted(module), `: ${describeCounts(test)}`],
    notes: [
      uncounted && UNCOUNTED,
      test.incomplete && 'Its newest build did not run to its end.',
      test.stale && 'It should have run again by now.',
      test.variantCount === 0 && 'The alert job has counted no postsubmit result of it yet.',
    ].filter((note) => note !== false),
    sections: [
      sectionOfCases(
        'Breakages',
        { count: test.failCount, items: breakages },
        describeBreakage,
        (each) => each.knownIssue?.id,
      ),
    ],
    link: connection.baseUrl + pagePaths.module(module),
  }));
}

function describeCounts({
  failCount,
  passCount,
  newCount,
  knownCount,
  variantCount,
  withoutPostsubmit,
}: TestSummary): string {
  const others =
    withoutPostsubmit &&
    `${withoutPostsubmit.failCount.toLocaleString('en')} failing in ${withoutPostsubmit.types.join(' and ')} runs, which are not counted`;
  if (others && variantCount === 0) return others;
  const [fail, pass, fresh, known] = [failCount, passCount, newCount, knownCount].map((each) =>
    each.toLocaleString('en'),
  );
  return `${fail} failing${failCount > 0 ? ` (${fresh} new, ${known} known)` : ''}, ${pass} passing${others ? `; ${others}` : ''}`;
}

function describeBreakage(breakage: Breakage): Phrase {
  const { firstFailedBuild, lastPassedBuild, knownIssue, flaky } = breakage;
  return [
    [quoted(breakage.case), quotedVariant(breakage), firstFailedBuild ? [' since ', quoted(firstFailedBuild)] : ''],
    lastPassedBuild ? [', last passed in ', quoted(lastPassedBuild)] : '',
    flaky ? ', flaky' : '',
    knownIssue ? [', known', knownIssue.note && [': ', quoted(knownIssue.note)]] : '',
  ];
}
