import { Command } from 'commander';
import { everyItem } from '../../shared/model/api/client';
import { getReadiness, listBuildFailures } from '../../shared/model/api/readiness';
import type { OpenFailure, PlanDetail, Readiness } from '../../shared/model/api/readiness';
import { pagePaths } from '../../shared/model/pages';
import { counted } from '../../shared/model/wording';
import { callPatiently } from '../client/retry';
import { connectionOf, examples, withServerAddress, type ServerAddress } from '../options';
import { formatOption, print, quoted, type Format, type Phrase, type Report } from '../report/document';

/** JSON has every failure. */
const MAX_LISTED = 50;

export const readyCommand = withServerAddress(new Command('ready'))
  .description('say whether a build can ship and what blocks it; exit with 0 only if it is ready')
  .argument('<build>', "the build's ID, as in its fingerprint")
  .requiredOption('--product <name>', 'the product, as in the fingerprint')
  .option('--brand <name>', 'where two brands share the name of the product')
  .addOption(formatOption())
  .addHelpText('after', examples('ready 12840311 --product heron', 'ready 12840311 --product heron --format markdown'))
  .action(ready);

async function ready(build: string, options: ServerAddress & { product: string; brand?: string; format: Format }) {
  const connection = connectionOf(options);
  const { product, brand, format } = options;
  const verdict = await callPatiently(connection, getReadiness, { query: { product, brand, build } });
  const pageOf = (paging: object) =>
    callPatiently(connection, listBuildFailures, { query: { product, brand, build, state: 'left', ...paging } });
  const failures = format === 'json' ? await everyItem(pageOf) : (await pageOf({ limit: MAX_LISTED })).items;
  const link = connection.baseUrl + pagePaths.build(verdict);
  print(format, { ...verdict, failures }, () => ({ ...reportOf(verdict, failures), link }));
  if (!verdict.ready) process.exitCode = 1;
}

function reportOf(verdict: Readiness, failures: OpenFailure[]): Report {
  const { product, build, ready, blockers, fingerprint, securityPatch, requirements, testedAt } = verdict;
  const plans = verdict.plans.filter(({ required }) => required);
  const notes: Phrase[] = [quoted(verdict.summary)];
  if (fingerprint) notes.push(['Fingerprint: ', quoted(fingerprint)]);
  if (securityPatch) notes.push(['Patch level: ', quoted(securityPatch)]);
  if (!testedAt) notes.push('This product has no plan run of this build.');
  if (requirements === 'inferred') notes.push('No requirements are set, so it needs the plans that recent builds ran.');
  const section = (title: string, items: Phrase[], count = items.length) => ({ title, count, items });
  const uncounted = plans.flatMap(({ plan, uncounted }) => uncounted.map(({ reason }) => `${plan}: ${reason}`));
  const unfinished = plans.flatMap(({ plan, unfinished }) =>
    unfinished.map(({ module, abi, reason }) => [quoted(`${plan} ${abi} ${module}`), ': ', quoted(reason)]),
  );
  return {
    title: ['Build ', quoted(build), ' of ', quoted(product), ready ? ' is ready' : ' is not ready'],
    notes,
    sections: [
      section(
        'Blockers',
        blockers.map(({ text }) => quoted(text)),
      ),
      section('Plans', plans.map(describePlan)),
      section('Runs that do not count', uncounted.map(quoted)),
      section(
        'Unfinished modules',
        unfinished.slice(0, MAX_LISTED),
        plans.reduce((sum, plan) => sum + plan.modulesTotal - plan.modulesDone, 0),
      ),
      section(
        'Failures without a waiver',
        failures.map(describeFailure),
        plans.reduce((sum, plan) => sum + plan.failures.left, 0),
      ),
    ],
  };
}

function describePlan({ plan, suiteVersion, attemptCount, modulesDone, modulesTotal, failures }: PlanDetail): Phrase {
  const name = quoted([plan, suiteVersion].filter(Boolean).join(' '));
  if (attemptCount === 0) return [name, ': no run counts'];
  const { atFirst, recovered, waived, left } = failures;
  const done = `${counted(attemptCount, 'attempt')}, ${modulesDone} of ${counted(modulesTotal, 'module')} done`;
  return [name, `: ${done}; ${atFirst} failed at first, ${recovered} recovered, ${waived} waived, ${left} left`];
}

function describeFailure({ module, case: name, failedAttempts, attempts, lastPassedBuild }: OpenFailure): Phrase {
  const before = lastPassedBuild ? [', last passed in ', quoted(lastPassedBuild)] : '';
  const tried = `: failed ${failedAttempts} of ${counted(attempts, 'attempt')}`;
  return [quoted(`${module} ${name}`), tried, lastPassedBuild === null ? ', never passed' : before];
}
